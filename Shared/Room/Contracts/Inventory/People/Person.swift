import GearbusMessaging

/// Somebody who borrows gear. They need no account.
public struct Person: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Person>

  /// What a list adds when `include` asks for it.
  public struct Included: Codable, Hashable, Sendable {
    /// Those that they take or teach.
    public var classes: [RoomClass]?

    public init(classes: [RoomClass]? = nil) {
      self.classes = classes
    }
  }

  public var id: ID
  public var room: Room.ID
  public var name: String
  public var email: String?
  public var phone: String?
  public var address: String?
  /// The student or member number on their card. Unique in the room.
  public var number: String?
  /// What the campus calls them, for its sign-on and for imports.
  public var username: String?
  public var renterType: String?
  public var priceClass: String?
  /// The account that may book as this person and see their bookings.
  public var account: Account.ID?
  /// Why they may not borrow. Nil if they may.
  public var block: String?
  /// Only staff see these.
  public var notes: String?
  public var archived: Bool
  /// When their details were erased.
  public var erasedAt: Timestamp?
  public var version: Int
  public var included: Included?

  public init(
    id: ID, room: Room.ID, name: String, email: String? = nil, phone: String? = nil,
    address: String? = nil, number: String? = nil, username: String? = nil,
    renterType: String? = nil,
    priceClass: String? = nil, account: Account.ID? = nil, block: String? = nil,
    notes: String? = nil, archived: Bool = false, erasedAt: Timestamp? = nil, version: Int,
    included: Included? = nil
  ) {
    self.id = id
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
    self.archived = archived
    self.erasedAt = erasedAt
    self.version = version
    self.included = included
  }
}

/// The fields that adding and changing a person share.
package protocol PersonFields {
  var email: String? { get }
  var phone: String? { get }
  var address: String? { get }
  var number: String? { get }
  var username: String? { get }
  var renterType: String? { get }
  var priceClass: String? { get }
  var account: Account.ID? { get }
  var block: String? { get }
  var notes: String? { get }
}

extension PersonFields {
  func checkFields(name: String?) throws {
    try Check.name(name, field: "name")
    for (text, field) in [
      (phone, "phone"), (username, "username"), (number, "number"), (renterType, "renterType"),
      (priceClass, "priceClass"),
    ] {
      try Check.line(text, field: field)
    }
    try Check.text(address, field: "address", maxLength: 1000)
    try Check.line(block, field: "block", maxLength: 1000)
    try Check.note(notes, field: "notes")
    try Check.email(email)
  }
}
