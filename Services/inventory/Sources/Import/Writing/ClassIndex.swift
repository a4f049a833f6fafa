import GearbusDatabase

/// Finds the class that a row means.
final class ClassIndex {
  private let run: ImportRun
  private let classStore: ClassStore
  private var classes: [[String?]: RoomClass] = [:]
  private var isLoaded = false

  init(run: ImportRun, classStore: ClassStore) {
    self.run = run
    self.classStore = classStore
  }

  /// A row that names no section or term means the one class of that name.
  func find(_ wanted: ClassName) throws -> RoomClass? {
    if !isLoaded {
      isLoaded = true
      try classStore.all(where: "room = \(run.room.id) ORDER BY archived DESC, id").forEach(note)
    }
    if let group = classes[wanted.key] { return group }
    guard wanted.section == nil, wanted.term == nil else { return nil }
    let sameName = classes.filter { $0.key[0] == wanted.key[0] && !$0.value.archived }
    return sameName.count == 1 ? sameName.first?.value : nil
  }

  /// For a row that cannot make a class. It may leave out the term, or put the section after the name.
  func require(_ wanted: ClassName, field: String) throws -> RoomClass {
    if let group = try find(wanted) { return group }
    let name = [wanted.name, wanted.section].compactMap(\.self).joined(separator: " ")
    let fitting = classes.values.filter {
      !$0.archived && [$0.name.matchKey, $0.fullName.matchKey].contains(name.matchKey)
        && (wanted.term == nil || wanted.term?.matchKey == $0.term?.matchKey)
    }
    guard fitting.count < 2 else {
      throw ServiceError(
        .conflict, field: field,
        "\(name.quoted) fits \(fitting.count) classes. Give its section and term")
    }
    return try fitting.first.orNotFound(
      field, "\(name.quoted) is not a class of this room\(wanted.term.map { " in \($0)" } ?? "")")
  }

  /// Takes note of a class that is new or has changed.
  func note(_ group: RoomClass) { classes[ClassName(of: group).key] = group }
}
