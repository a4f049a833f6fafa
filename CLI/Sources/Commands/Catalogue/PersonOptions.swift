import GearbusServiceHost

/// A person's fields as `person add` and `person set` take them.
enum PersonOptions {
  typealias Field = PlainField<UpdatePerson, Person>

  // A new optional field is one more entry in one of these lists.
  private static let descriptive: [Field] = [
    .text("number", "TEXT", help: "the student or member number on their card", \.number),
    .text("username", "TEXT", help: "what the campus's sign-on calls them", \.username),
    .text("email", "ADDRESS", help: "their e-mail address", \.email),
    .text("phone", "TEXT", help: "their phone number", \.phone),
    .text("address", "TEXT", help: "their postal address", \.address),
    .text(
      "renter-type", "NAME", help: "such as student; `gear group list` shows them", \.renterType),
    .text("price-class", "NAME", help: "which rates they pay", \.priceClass),
  ]
  private static let remarks: [Field] = [
    .text("block", "REASON", help: "why they may not borrow", \.block),
    .text("notes", "TEXT", help: "for staff only", \.notes),
    .text("desk-note", "TEXT", help: "shown to whoever scans their card", \.deskNote),
  ]

  static var all: [Option] {
    let account = Option("account", "USERNAME", help: "the account that may book as them")
    return descriptive.map(\.option) + [account] + remarks.map(\.option) + [.room, .json]
  }

  /// The options as an edit that names nobody yet.
  static func edit(_ invocation: Invocation, _ session: Session) async throws -> UpdatePerson {
    var edit = UpdatePerson(id: "")
    // No field is an amount, so the room's currency is not looked up.
    try EditReader(invocation, currency: .dollar).fill(&edit, with: descriptive + remarks)
    if let username = invocation["account"] {
      edit.account = username.isEmpty ? "" : try await session.account(username).id
    }
    return edit
  }
}
