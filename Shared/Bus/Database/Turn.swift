import GearbusBusHost

/// Which other writes a write waits for. On SQLite that is always all of them.
package struct Turn: Sendable {
  /// Thrown by a write that has changed another room than its own. It is then run with none.
  struct Overstepped: Error {}

  /// Rooms are spread over this many locks. Those that share one take turns.
  static let stripes = 64

  /// With a room, it runs beside the writes of other rooms. It must then change nothing but that
  /// room's rows, and rely on nothing that another room's write can change.
  package var room: String?
  /// Long work shares no commit, since the others would wait for its end. It also takes turns with
  /// the long work of every room.
  package var isLong: Bool

  package init(room: String? = nil, isLong: Bool = false) {
    self.room = room
    self.isLong = isLong
  }

  /// The same in every process.
  var stripe: Int? {
    room.map { $0.utf8.reduce(0) { ($0 * 31 + Int($1)) % 1_000_003 } % Self.stripes }
  }
}

extension Transaction {
  /// The room to which this write is confined, while others may be writing to theirs.
  package var room: String? { turn.room }

  /// An expression for a number above all in a column. No write that runs beside this one can arrive
  /// at it. The first takes no round trip of its own, and later ones take no query each.
  package func nextValue(of column: SQL, in table: SQL) throws -> SQL {
    numberedTables.insert(table.text).inserted
      ? query(forNext: column, in: table) : "\(try nextValues(1, of: column, in: table)[0])"
  }

  /// So many such numbers, in rising order.
  package func nextValues(_ count: Int, of column: SQL, in table: SQL) throws -> [Int] {
    numberedTables.insert(table.text)
    let next =
      try counters[table.text]
      ?? first("SELECT \(query(forNext: column, in: table)) AS next") { try $0["next"] } ?? 1
    counters[table.text] = next + count * step
    return (0..<count).map { next + $0 * step }
  }

  private var step: Int { turn.room == nil ? 1 : Turn.stripes }

  private func query(forNext column: SQL, in table: SQL) -> SQL {
    "(SELECT (COALESCE(MAX(\(column)), 0) / \(step) + 1) * \(step) + \(turn.stripe ?? 0) FROM \(table))"
  }
}
