import GearbusDatabase

extension [Migration] {
  // Times are milliseconds since 1970. A `*_key` column is the text's `matchKey` or `searchKey`.
  static let inventory = [
    Migration(
      "rooms, gear, people and bookings",
      sql: """
        CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
        CREATE TABLE rooms (
          id TEXT PRIMARY KEY, position BIGINT NOT NULL UNIQUE, name TEXT NOT NULL,
          time_zone TEXT NOT NULL, currency TEXT NOT NULL, terms TEXT NOT NULL,
          version BIGINT NOT NULL);
        CREATE TABLE models (
          id TEXT PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms, name TEXT NOT NULL,
          name_key TEXT NOT NULL, search_key TEXT NOT NULL, category TEXT, manufacturer TEXT,
          stock BIGINT, day_rate BIGINT, week_rate BIGINT, version BIGINT NOT NULL,
          UNIQUE (room, name_key));
        CREATE TABLE units (
          id TEXT PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms,
          model TEXT NOT NULL REFERENCES models, tag TEXT NOT NULL, tag_key TEXT NOT NULL UNIQUE,
          import_key TEXT, name TEXT, serial TEXT, location TEXT, notes TEXT, purchase_date TEXT,
          purchase_cost BIGINT, condition TEXT NOT NULL, version BIGINT NOT NULL);
        CREATE INDEX units_by_model ON units (model, condition, id);
        CREATE INDEX units_by_tag ON units (room, tag_key, id);
        CREATE UNIQUE INDEX units_by_import ON units (room, import_key) WHERE import_key IS NOT NULL;
        CREATE TABLE people (
          id TEXT PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms, name TEXT NOT NULL,
          search_key TEXT NOT NULL, email TEXT, account TEXT, version BIGINT NOT NULL,
          UNIQUE (account, room));
        CREATE INDEX people_by_name ON people (room, search_key, id);
        CREATE TABLE bookings (
          id TEXT PRIMARY KEY, room TEXT NOT NULL REFERENCES rooms, number BIGINT NOT NULL,
          person TEXT NOT NULL REFERENCES people, status TEXT NOT NULL, starts BIGINT NOT NULL,
          ends BIGINT, charged_days BIGINT NOT NULL, currency TEXT NOT NULL, total BIGINT NOT NULL,
          created_at BIGINT NOT NULL, created_by TEXT, version BIGINT NOT NULL,
          UNIQUE (room, number));
        CREATE INDEX bookings_by_person ON bookings (person, number);
        CREATE TABLE booking_lines (
          booking TEXT NOT NULL REFERENCES bookings, position BIGINT NOT NULL,
          model TEXT NOT NULL REFERENCES models, day_rate BIGINT, week_rate BIGINT,
          amount BIGINT NOT NULL, PRIMARY KEY (booking, position));
        CREATE TABLE holds (
          booking TEXT NOT NULL REFERENCES bookings, line BIGINT NOT NULL, position BIGINT NOT NULL,
          model TEXT NOT NULL REFERENCES models, unit TEXT REFERENCES units,
          quantity BIGINT NOT NULL, stage TEXT NOT NULL, starts BIGINT NOT NULL,
          ends BIGINT NOT NULL, out_at BIGINT, out_by TEXT, back_at BIGINT, back_by TEXT,
          PRIMARY KEY (booking, line, position));
        -- The end comes first, so that a search skips the past however long it grows.
        CREATE INDEX holds_waiting ON holds (model, ends) WHERE stage = 'held';
        CREATE INDEX holds_out ON holds (model) WHERE stage = 'out';
        -- Whatever the rules do, no unit can be out twice.
        CREATE UNIQUE INDEX holds_out_once ON holds (unit) WHERE stage = 'out';
        CREATE TABLE hand_overs (
          id TEXT PRIMARY KEY, booking TEXT NOT NULL REFERENCES bookings, sequence BIGINT NOT NULL,
          record BLOB NOT NULL, signature BLOB, UNIQUE (booking, sequence));
        """),
    Migration("the first room") { transaction in
      let id = Room.ID.unique(prefix: "rom")
      try transaction.run(
        "INSERT INTO rooms VALUES (\(id), 1, 'Equipment room', 'UTC', 'USD', \(Room.standardTerms), 1)"
      )
      transaction.recordChange("room", id: id, room: id)
    },
  ]
}
