import GearbusDatabase

/// Writes people, and enrols them in their classes.
final class PeopleImport {
  private let run: ImportRun
  private let classStore: ClassStore
  private let classHandlers: ClassHandlers
  private let peopleIndex: PeopleIndex
  private let classIndex: ClassIndex
  private var rowsByPerson: [Person.ID: Int] = [:]
  private var classesSeen: Set<RoomClass.ID> = []

  init(
    run: ImportRun, classStore: ClassStore, classHandlers: ClassHandlers, peopleIndex: PeopleIndex,
    classIndex: ClassIndex
  ) {
    self.run = run
    self.classStore = classStore
    self.classHandlers = classHandlers
    self.peopleIndex = peopleIndex
    self.classIndex = classIndex
  }

  func apply(_ rows: [PersonRow]) throws {
    rowsByPerson = [:]
    // In a list of classes somebody can stand in many rows; in a list of people, in one.
    let isTaken: ((Person.ID) -> Bool)? =
      run.table.headings[.class] != nil ? nil : { [unowned self] in rowsByPerson[$0] != nil }
    for row in rows {
      try run.attempt(row.row) {
        var person: Person?
        if row.namesSomebody {
          let before = try peopleIndex.find(row, isTaken: isTaken)
          if let before, isTaken != nil, let first = rowsByPerson[before.id] {
            return run.fail(row.row, .number, "This is the same person as in row \(first).")
          }
          // An exported class list repeats names, and must not undo an edit to the list of people.
          let saved = try peopleIndex.save(
            row, as: before, isListed: before == nil || isTaken != nil || row.id == nil)
          person = saved
          rowsByPerson[saved.id] = row.row
          try run.count(
            row.row, .init(from: before, to: saved),
            before.map { "\(saved.name): \(try saved.changes(from: $0, withValues: true))" }
              ?? "New person \(saved.name.quoted)")
        }
        if let enrolment = row.enrolment { try enrol(person, enrolment, row: row.row) }
      }
    }
  }

  private func enrol(_ person: Person?, _ wanted: PersonRow.Enrolment, row: Int) throws {
    let named = wanted.group
    let known = try classIndex.find(named)
    var group =
      try known
      ?? classHandlers.create(
        CreateClass(
          room: run.room.id, name: named.name, section: named.section, term: named.term))
    run.count(
      row, known != nil ? .unchanged : person == nil ? .created : .updated,
      "New class \(group.name.quoted)")
    if classesSeen.insert(group.id).inserted { try setTerm(of: &group, to: wanted, row: row) }
    if let person, person.erasedAt == nil,
      try !classStore.has(person.id, in: group.id, teaching: wanted.teaches)
    {
      let request =
        wanted.teaches
        ? UpdateClass(id: group.id, instructors: group.instructors + [person.id])
        : UpdateClass(id: group.id, enrol: [person.id])
      try request.validate()
      group = try classHandlers.update(request)
      run.count(
        row, .updated, "\(person.name) \(wanted.teaches ? "teaches" : "joins") \(group.name.quoted)"
      )
    }
    classIndex.note(group)
  }

  /// A class's first row says when it runs, and so when its rules hold.
  private func setTerm(of group: inout RoomClass, to wanted: PersonRow.Enrolment, row: Int) throws {
    let before = group
    var request = UpdateClass(id: group.id)
    request.firstDay = wanted.firstDay ?? group.firstDay
    request.lastDay = wanted.lastDay ?? group.lastDay
    request.archived = wanted.isArchived ?? group.archived
    guard
      (request.firstDay, request.lastDay, request.archived) != (
        group.firstDay, group.lastDay, group.archived
      )
    else { return }
    request.clear =
      (request.firstDay == nil ? ["firstDay"] : []) + (request.lastDay == nil ? ["lastDay"] : [])
    group = try classHandlers.update(request)
    try run.count(
      row, .updated,
      "Class \(group.name.quoted): \(try group.changes(from: before, withValues: true))")
  }
}
