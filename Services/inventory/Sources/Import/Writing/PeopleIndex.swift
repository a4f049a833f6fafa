import GearbusDatabase

/// Finds the person whom a row means, or makes one.
final class PeopleIndex {
  private struct Entry {
    var id: Person.ID
    var name: String
    var keys: [String?]
  }

  /// What tells people apart, surest first.
  private static let identifying = [Column.number, .username, .email]

  private let run: ImportRun
  private let groupStore: GroupStore
  private let personStore: PersonStore
  private let personHandlers: PersonHandlers
  private let importStore: ImportStore
  private var entries: [Entry] = []
  private var places: [String: [Int]] = [:]
  private var isLoaded = false

  init(
    run: ImportRun, groupStore: GroupStore, personStore: PersonStore,
    personHandlers: PersonHandlers, importStore: ImportStore
  ) {
    self.run = run
    self.groupStore = groupStore
    self.personStore = personStore
    self.personHandlers = personHandlers
    self.importStore = importStore
  }

  /// By id, then number, username and address, and last by name. Nobody matches whose number is
  /// another, or by name whose username or address is. `isTaken` excludes those of other rows.
  func find(_ row: PersonRow, isTaken: ((Person.ID) -> Bool)? = nil) throws -> Person? {
    if !isLoaded {
      isLoaded = true
      for person in try personStore.all(where: "room = \(run.room.id) ORDER BY id") {
        add(person)
      }
    }
    // Somebody from another room is known by the id that they had there.
    let id = try row.id.flatMap {
      places["id \($0)"] != nil
        ? $0.description : try importStore.made(Self.key($0), in: run.room.id)?.id
    }
    let keys = Self.identifying.map { row[$0]?.matchKey }
    let name = row.name?.matchKey
    func among(_ kind: String, _ key: String?, agreeingIn count: Int) -> [Entry] {
      (key.flatMap { places["\(kind) \($0)"] } ?? []).map { entries[$0] }.filter { entry in
        zip(keys, entry.keys).prefix(count).allSatisfy { $0 == nil || $1 == nil || $0 == $1 }
          && (count == 0 || isTaken?(entry.id) != true)
      }
    }
    for (kind, key, count) in [
      ("id", id, 0), ("0", keys[0], 0), ("1", keys[1], 1), ("2", keys[2], 1),
      ("name", name, 3),
    ] {
      let found = among(kind, key, agreeingIn: count)
      let likely = found.contains { $0.name == name } ? found.filter { $0.name == name } : found
      guard let first = likely.first else { continue }
      guard likely.count == 1 || isTaken != nil else {
        throw ServiceError(
          .conflict, field: "person",
          "\((row.name ?? key ?? "").quoted) fits \(likely.count) people. Add a column with their number"
        )
      }
      return try personStore.find(first.id)
    }
    return nil
  }

  /// Writes what the row says of somebody. A row that only names a borrower fills in, and changes nothing.
  func save(_ row: PersonRow, as before: Person?, isListed: Bool) throws -> Person {
    guard before?.erasedAt == nil else { return try before.orNotFound("person", "") }
    guard let name = before?.name ?? row.name ?? (isListed ? nil : row[.username] ?? row[.email])
    else {
      throw ServiceError(
        .notFound, field: "number",
        "fits nobody in the room, and the row has no name to make a person of")
    }
    func value(_ column: Column, _ stored: String?) -> String? {
      isListed || stored == nil ? row.fields[column] : nil
    }
    for (column, kind) in [
      (Column.renterType, RoomGroup.Kind.renterType), (.priceClass, .priceClass),
    ] {
      try groupStore.addIfMissing(kind, row[column], at: (row.row, column), of: run)
    }
    let request = UpdatePerson(
      id: before?.id ?? .unique(prefix: "per"), name: isListed ? row.name : nil,
      email: value(.email, before?.email),
      phone: row.fields[.phone], address: row.fields[.address],
      number: value(.number, before?.number),
      username: value(.username, before?.username), renterType: row.fields[.renterType],
      priceClass: row.fields[.priceClass], block: row.fields[.block],
      notes: before == nil && row.isPlace
        ? "A place that gear was checked out to." : row.fields[.notes],
      deskNote: row.fields[.deskNote], archived: row.isArchived)
    try request.validate()
    let person = try personHandlers.edit(
      before ?? Person(id: request.id, room: run.room.id, name: name, version: 0), by: request)
    let alias = row.id == person.id ? nil : row.id
    if person != before || alias != nil { add(person, alias: alias) }
    if let alias { try importStore.remember(Self.key(alias), made: person.id, in: run.room.id) }
    if before == nil, !isListed {
      run.count(row.row, .updated, "New \(row.isPlace ? "place" : "person") \(name.quoted)")
    }
    return person
  }

  func borrower(_ row: PersonRow) throws -> Person { try save(row, as: find(row), isListed: false) }

  private static func key(_ alias: Person.ID) -> String { "person \(alias)" }

  /// `alias` is the id that the person had in the room which the file came from.
  private func add(_ person: Person, alias: Person.ID? = nil) {
    let entry = Entry(
      id: person.id, name: person.name.matchKey,
      keys: [person.number, person.username, person.email].map { $0?.matchKey })
    let known = places["id \(person.id)"]?.first
    let place = known ?? entries.count
    func labels(_ entry: Entry) -> [String] {
      ["name \(entry.name)"]
        + entry.keys.enumerated().compactMap { index, key in key.map { "\(index) \($0)" } }
    }
    if let known {
      for label in labels(entries[known]) { places[label]?.removeAll { $0 == known } }
      entries[known] = entry
    } else {
      entries.append(entry)
    }
    for label in labels(entry) { places[label, default: []].append(place) }
    for id in [person.id, alias ?? person.id] { places["id \(id)"] = [place] }
  }
}
