import GearbusDatabase

/// Writes people, and enrols them in their classes.
final class PeopleImport {
  private unowned let run: ImportRun
  private var rowsByPerson: [Person.ID: Int] = [:]
  private var classes: [[String?]: RoomClass] = [:]

  init(_ run: ImportRun) { self.run = run }

  func apply(_ rows: [PersonRow]) throws {
    for group in try run.ledger.all(
      RoomClass.self, where: "room = \(run.room.id) ORDER BY archived DESC, id")
    {
      classes[[group.name, group.section, group.term].map { $0?.matchKey }] = group
    }
    // In a list of classes somebody can stand in many rows; in a list of people, in one.
    let isTaken: ((Person.ID) -> Bool)? =
      run.table.headings[.class] != nil ? nil : { [unowned self] in rowsByPerson[$0] != nil }
    for row in rows {
      try run.attempt(row.row) {
        var person: Person?
        if row.namesSomebody {
          let before = try run.people.find(row, isTaken: isTaken)
          if let before, isTaken != nil, let first = rowsByPerson[before.id] {
            return run.fail(row.row, .number, "This is the same person as in row \(first).")
          }
          // An exported class list repeats names, and must not undo an edit to the list of people.
          let saved = try run.people.save(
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
    let key = [wanted.name, wanted.section, wanted.term].map { $0?.matchKey }
    // A list that names no section or term means the one class of that name.
    let sameName =
      wanted.section == nil && wanted.term == nil && classes[key] == nil
      ? classes.filter { $0.key[0] == key[0] && !$0.value.archived } : [:]
    let known = classes[key] ?? (sameName.count == 1 ? sameName.first?.value : nil)
    var group =
      try known
      ?? run.ledger.createClass(
        CreateClass(
          room: run.room.id, name: wanted.name, section: wanted.section, term: wanted.term))
    run.count(
      row, known != nil ? .unchanged : person == nil ? .created : .updated,
      "New class \(group.name.quoted)")
    if let person, person.erasedAt == nil,
      try !run.ledger.exists(
        "class_people WHERE class = \(group.id) AND teaches = \(wanted.teaches) AND person = \(person.id)"
      )
    {
      let request =
        wanted.teaches
        ? UpdateClass(id: group.id, instructors: group.instructors + [person.id])
        : UpdateClass(id: group.id, enrol: [person.id])
      try request.validate()
      group = try run.ledger.updateClass(request)
      run.count(
        row, .updated, "\(person.name) \(wanted.teaches ? "teaches" : "joins") \(group.name.quoted)"
      )
    }
    classes[[group.name, group.section, group.term].map { $0?.matchKey }] = group
  }
}
