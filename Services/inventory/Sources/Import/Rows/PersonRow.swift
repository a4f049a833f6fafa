import GearbusDatabase

/// Somebody in a list of people, or the borrower that another row names.
struct PersonRow: Sendable {
  struct Enrolment: Sendable {
    var group: ClassName
    var teaches: Bool
    var firstDay: CalendarDay??
    var lastDay: CalendarDay??
    var isArchived: Bool?
  }

  var row: Int
  var id: Person.ID?
  var name: String?
  /// What the row has a column for. An empty text clears the field.
  var fields: [Column: String] = [:]
  var isArchived: Bool?
  /// Whether gear is out to a place, which then stands as its borrower.
  var isPlace = false
  var enrolment: Enrolment?

  var namesSomebody: Bool {
    id != nil || name != nil || [.number, .email, .username].contains { self[$0] != nil }
  }

  subscript(column: Column) -> String? { fields[column]?.nonEmpty }

  /// Nil when the row names nobody.
  init?(borrower cells: CellReader) {
    self.init(identifying: cells)
    if name == nil, let place = cells.word(.place) {
      name = place
      isPlace = true
    }
    isPlace = isPlace || ["location", "asset"].contains(cells.word(.holderType)?.lowercased())
    guard namesSomebody else { return nil }
    // A loan is no reason to clear what is known of its borrower.
    fields = fields.filter { !$0.value.isEmpty }
  }

  init?(listed cells: CellReader) {
    self.init(identifying: cells)
    for column in [Column.phone, .renterType, .priceClass] {
      fields[column] = cells.text(column).map { $0 ?? "" }
    }
    fields[.block] = cells.text(.block, maxLength: 1000).map { text in
      ["no", "false", "0"].contains(text?.lowercased()) ? "" : text ?? ""
    }
    fields[.deskNote] = cells.text(.deskNote, maxLength: 1000).map { $0 ?? "" }
    fields[.address] = cells.note(.address, maxLength: 1000).map { $0 ?? "" }
    fields[.notes] = cells.note(.notes).map { $0 ?? "" }
    isArchived = cells.flag(.archived)
    if let group = ClassName(cells.word(.class) ?? cells.setting.options.className, in: cells) {
      let role = cells.word(.role)?.lowercased() ?? ""
      enrolment = Enrolment(
        group: group,
        teaches: ["instructor", "teacher", "professor", "lecturer", "faculty"].contains(role),
        firstDay: cells.day(.firstDay), lastDay: cells.day(.lastDay),
        isArchived: cells.flag(.classArchived))
    }
    if !namesSomebody, enrolment == nil || !cells.has(.class) {
      cells.fail(cells.has(.person) ? .person : .firstName, "The row names nobody.")
    }
  }

  private init(identifying cells: CellReader) {
    func known(_ column: Column, maxLength: Int = 200) -> String?? {
      cells.text(column, maxLength: maxLength).map { $0?.meansNothing == true ? nil : $0 }
    }
    row = cells.row
    id = cells.word(.personId).map { Person.ID($0) }
    name =
      (known(.person) ?? nil)
      ?? [cells.word(.firstName, maxLength: 100), cells.word(.lastName, maxLength: 99)].compactMap(
        \.self
      )
      .joined(separator: " ").nonEmpty
    for column in [Column.number, .username, .email] {
      fields[column] = known(column, maxLength: 254).map { $0 ?? "" }
    }
    if let email = self[.email], !email.isEmailAddress {
      // As a mail program copies it: `Name <address>`, or a link.
      let bare = String(
        email.split { $0 == "<" || $0 == ">" }.last?.trimmingPrefix("mailto:") ?? "")
      fields[.email] = bare
      if !bare.isEmailAddress { cells.fail(.email, "\(email.quoted) is not an e-mail address.") }
    }
  }
}
