import GearbusDatabase

/// A class as a row names it.
struct ClassName: Sendable {
  var name: String
  var section: String?
  var term: String?

  /// The same for every spelling.
  var key: [String?] { [name, section, term].map { $0?.matchKey } }

  init(of group: RoomClass) {
    name = group.name
    section = group.section
    term = group.term
  }

  /// With the row's section and term. Nil without a name.
  init?(_ name: String?, in cells: CellReader) {
    guard let name else { return nil }
    self.name = name
    section = cells.word(.section)
    term = cells.word(.term)
  }
}
