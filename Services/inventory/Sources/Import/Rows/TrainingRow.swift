import GearbusDatabase

/// A training that a person has had, or all of a class. `CellReader` says what a double optional means.
struct TrainingRow: Sendable {
  enum Trainee: Sendable {
    case person(PersonRow)
    case students(of: ClassName)
  }

  var row: Int
  var trainee: Trainee
  var training: String
  var until: DayOrTime??
  var grantedBy: String??
  var grantedOn: DayOrTime?
  /// True in a file that has no results.
  var hasPassed: Bool

  /// Beside a person, a class only says where they were trained.
  init?(_ cells: CellReader) {
    row = cells.row
    until = cells.dayOrTime(.until)
    grantedBy = cells.text(.grantedBy)
    let results = [
      "pass": true, "passed": true, "complete": true, "completed": true, "fail": false,
      "failed": false, "incomplete": false, "absent": false,
    ]
    hasPassed =
      !cells.has(.passed)
      || results[cells.raw(.passed)?.matchKey ?? ""] ?? cells.flag(.passed) ?? false
    grantedOn = cells.dayOrTime(.grantedOn) ?? nil
    guard let name = cells.word(.training), !name.meansNothing else {
      cells.fail(.training, "The row names no training.")
      return nil
    }
    training = name
    if let person = PersonRow(borrower: cells) {
      trainee = .person(person)
    } else if let group = ClassName(cells.word(.class), in: cells) {
      trainee = .students(of: group)
    } else {
      cells.fail(cells.has(.person) ? .person : .class, "The row names no person and no class.")
      return nil
    }
  }
}
