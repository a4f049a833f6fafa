import GearbusMessaging

/// Adds a borrower; `Person` says what each field means.
public struct CreatePerson: InventoryRequest, PersonFields {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.createPerson", access: .desk, effect: .write, summary: "Adds a borrower.")
  public static let example = CreatePerson(name: "Sample Student", email: "student@example.edu")
  public static let notes = [
    "account": "the account that may book as this person",
    "number": "on their card; unique in the room",
  ]

  public var room: Room.ID?
  public var name: String
  public var email: String?
  public var phone: String?
  public var address: String?
  public var number: String?
  public var username: String?
  public var renterType: String?
  public var priceClass: String?
  public var account: Account.ID?
  public var block: String?
  public var notes: String?

  public init(
    room: Room.ID? = nil, name: String, email: String? = nil, phone: String? = nil,
    address: String? = nil, number: String? = nil, username: String? = nil,
    renterType: String? = nil,
    priceClass: String? = nil, account: Account.ID? = nil, block: String? = nil,
    notes: String? = nil
  ) {
    self.room = room
    self.name = name
    self.email = email
    self.phone = phone
    self.address = address
    self.number = number
    self.username = username
    self.renterType = renterType
    self.priceClass = priceClass
    self.account = account
    self.block = block
    self.notes = notes
  }

  public func validate() throws { try checkFields(name: name) }
}

/// Changes the fields that are given. An empty text removes one.
public struct UpdatePerson: InventoryRequest, PersonFields {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.updatePerson", access: .staff, effect: .write,
    summary: "Changes, blocks or archives a borrower, or links their account.")
  public static let example = UpdatePerson(id: "per_1", account: "usr_1")
  public static let notes: [String: String] =
    .editing + [
      "account": "empty to unlink it", "block": "why they may not borrow; empty to lift it",
    ]

  public var id: Person.ID
  public var name: String?
  public var email: String?
  public var phone: String?
  public var address: String?
  public var number: String?
  public var username: String?
  public var renterType: String?
  public var priceClass: String?
  public var account: Account.ID?
  public var block: String?
  public var notes: String?
  public var archived: Bool?
  public var version: Int?

  public init(
    id: Person.ID, name: String? = nil, email: String? = nil, phone: String? = nil,
    address: String? = nil, number: String? = nil, username: String? = nil,
    renterType: String? = nil,
    priceClass: String? = nil, account: Account.ID? = nil, block: String? = nil,
    notes: String? = nil, archived: Bool? = nil, version: Int? = nil
  ) {
    self.id = id
    self.name = name
    self.email = email
    self.phone = phone
    self.address = address
    self.number = number
    self.username = username
    self.renterType = renterType
    self.priceClass = priceClass
    self.account = account
    self.block = block
    self.notes = notes
    self.archived = archived
    self.version = version
  }

  public func validate() throws { try checkFields(name: name) }
}

/// Makes one person of two. Bookings, classes and history move over, and details fill in those
/// that `into` lacks.
public struct MergePeople: InventoryRequest {
  public typealias Reply = Person
  public static let route = Route(
    "inventory.mergePeople", access: .staff, effect: .write,
    summary: "Moves all of a doubled person into another, and deletes them.")
  public static let example = MergePeople(id: "per_2", into: "per_1")

  public var id: Person.ID
  public var into: Person.ID

  public init(id: Person.ID, into: Person.ID) {
    self.id = id
    self.into = into
  }
}

/// Deletes a person who never had a booking. Archive one who did.
public struct DeletePerson: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deletePerson", access: .staff, effect: .write,
    summary: "Deletes a person who never had a booking.")
  public static let example = DeletePerson(id: "per_1")

  public var id: Person.ID

  public init(id: Person.ID) {
    self.id = id
  }
}

/// Lists borrowers. A member sees only themselves.
public struct ListPeople: InventoryRequest, ListRequest {
  public typealias Item = Person
  public typealias Reply = Page<Person>
  public static let route = Route(
    "inventory.listPeople", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists borrowers; a member sees only themselves.")
  public static let example = ListPeople(search: "student")
  public static let notes: [String: String] =
    .listing(sort: "name or number", include: "classes") + [
      "search": "any part of the name, e-mail address or number", "enrolledIn": "a class",
      "archived": "true for the archived ones",
    ]

  public var room: Room.ID?
  public var id: Person.ID?
  public var search: String?
  public var number: String?
  public var account: Account.ID?
  public var renterType: String?
  public var enrolledIn: RoomClass.ID?
  public var blocked: Bool?
  public var archived: Bool?
  public var sort: String?
  public var include: [String]?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: Person.ID? = nil, search: String? = nil, number: String? = nil,
    account: Account.ID? = nil,
    renterType: String? = nil, enrolledIn: RoomClass.ID? = nil, blocked: Bool? = nil,
    archived: Bool? = nil, sort: String? = nil, include: [String]? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.search = search
    self.number = number
    self.account = account
    self.renterType = renterType
    self.enrolledIn = enrolledIn
    self.blocked = blocked
    self.archived = archived
    self.sort = sort
    self.include = include
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.line(search, field: "search", maxLength: 254) }
}
