import GearbusMessaging

/// Somebody who borrows gear. They need no account.
public struct Person: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Person>

  public var id: ID
  public var name: String
  public var email: String?
  /// The account that may book as this person and see their bookings.
  public var account: Account.ID?
  public var version: Int

  public init(id: ID, name: String, email: String? = nil, account: Account.ID? = nil, version: Int)
  {
    self.id = id
    self.name = name
    self.email = email
    self.account = account
    self.version = version
  }

  static func check(name: String?, email: String?) throws {
    try Check.name(name, field: "name")
    try Check.line(email, field: "email", maxLength: 254)
    guard let email = email?.trimmed.nonEmpty else { return }
    let parts = email.split(separator: "@", omittingEmptySubsequences: false)
    guard parts.count == 2, !parts.contains(""), !email.contains(where: \.isWhitespace) else {
      throw ServiceError.invalid(field: "email", "must be an e-mail address, not \(email.quoted)")
    }
  }
}

/// Adds a borrower.
public struct CreatePerson: InventoryRequest {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.createPerson", access: .staff, effect: .write, summary: "Adds a borrower.")
  public static let example = CreatePerson(name: "Sample Student", email: "student@example.edu")
  public static let notes = ["account": "the account that may book as this person"]

  public var room: Room.ID?
  public var name: String
  public var email: String?
  public var account: Account.ID?

  public init(room: Room.ID? = nil, name: String, email: String? = nil, account: Account.ID? = nil)
  {
    self.room = room
    self.name = name
    self.email = email
    self.account = account
  }

  public func validate() throws { try Person.check(name: name, email: email) }
}

/// Changes the fields that are given. An empty `email` or `account` removes it.
public struct UpdatePerson: InventoryRequest {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.updatePerson", access: .staff, effect: .write,
    summary: "Changes a borrower's details, or links their account.")
  public static let example = UpdatePerson(id: "per_1", account: "usr_1")
  public static let notes = ["email": "empty to remove it", "account": "empty to unlink it"]

  public var id: Person.ID
  public var name: String?
  public var email: String?
  public var account: Account.ID?

  public init(id: Person.ID, name: String? = nil, email: String? = nil, account: Account.ID? = nil)
  {
    self.id = id
    self.name = name
    self.email = email
    self.account = account
  }

  public func validate() throws { try Person.check(name: name, email: email) }
}

/// Lists borrowers by name. A member sees only themselves.
public struct ListPeople: InventoryRequest, ListRequest {
  public typealias Item = Person
  public typealias Reply = Page<Person>
  public static let route = Route(
    "inventory.listPeople", access: .member, effect: .read,
    summary: "Lists borrowers by name; a member sees only themselves.")
  public static let example = ListPeople(search: "student")
  public static let notes = ["search": "any part of the name or e-mail address"]

  public var room: Room.ID?
  public var id: Person.ID?
  public var search: String?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: Person.ID? = nil, search: String? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.search = search
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.line(search, field: "search", maxLength: 254) }
}
