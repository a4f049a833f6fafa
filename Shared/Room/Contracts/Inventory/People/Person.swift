import GearbusMessaging

/// Somebody who borrows gear. They need no account.
public struct Person: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<Person>

  /// The related data that a list adds when its request's `include` names it.
  public struct Included: Codable, Hashable, Sendable {
    /// The classes that they take or teach, except archived ones.
    public var classes: [RoomClass]?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(classes: [RoomClass]? = nil) {
      self.classes = classes
    }
  }

  /// The permanent id by which requests refer to them.
  public var id: ID
  /// The room that they borrow from. Somebody who uses two rooms is a person in each.
  public var room: Room.ID
  /// Their full name, which need not be unique.
  public var name: String
  /// The address to which mail about their bookings goes.
  public var email: String?
  /// Their telephone number, as it was typed.
  public var phone: String?
  /// Their postal address, which may have several lines.
  public var address: String?
  /// The student or member number on their card. Unique in the room.
  public var number: String?
  /// Their campus username, by which single sign-on and imports recognise them.
  public var username: String?
  /// The name of their renter type, which decides which models they may take.
  public var renterType: String?
  /// The name of their price class. Nil means that they pay each model's own rates.
  public var priceClass: String?
  /// The account that may book as this person and see their bookings.
  public var account: Account.ID?
  /// Why they may not borrow. Nil if they may.
  public var block: String?
  /// Free text about them. It is nil for a caller who is not staff.
  public var notes: String?
  /// Shown to whoever scans their card. It is nil for a caller who does not work the desk.
  public var deskNote: String?
  /// Whether they are left out of lists and can no longer book. Their history is kept.
  public var archived: Bool
  /// When their details were erased by `ErasePerson`. Nil if they were not.
  public var erasedAt: Timestamp?
  /// Goes up with each change. Send it with an edit to detect somebody else's change.
  public var version: Int
  /// The related data that the list's `include` asked for. Nil if it asked for none.
  public var included: Included?

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, name: String, email: String? = nil, phone: String? = nil,
    address: String? = nil, number: String? = nil, username: String? = nil,
    renterType: String? = nil,
    priceClass: String? = nil, account: Account.ID? = nil, block: String? = nil,
    notes: String? = nil, deskNote: String? = nil, archived: Bool = false,
    erasedAt: Timestamp? = nil, version: Int,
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
    self.deskNote = deskNote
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
  var deskNote: String? { get }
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
    try Check.line(deskNote, field: "deskNote", maxLength: 1000)
    try Check.note(notes, field: "notes")
    try Check.email(email)
  }
}

extension Person {
  /// Why an archived person cannot borrow, and what to do about it. Nil for anybody else.
  package var archivedInWords: String? {
    guard archived else { return nil }
    return
      "\(name) is archived. Staff can restore them on their page, or with `gear person set \(number ?? id.description) --archived no`."
  }

  package func requireNotArchived(field: String) throws {
    if let archivedInWords { throw ServiceError(.conflict, field: field, archivedInWords) }
  }
}
