import Foundation
import GearbusMessaging

/// An equipment room. A call without `room` means the oldest one.
public struct Room: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Room>

  public var id: ID
  public var name: String
  /// An IANA name such as `America/New_York`.
  public var timeZone: String
  public var currency: Currency
  /// What a borrower signs.
  public var terms: String
  public var version: Int

  public init(
    id: ID, name: String, timeZone: String, currency: Currency, terms: String, version: Int
  ) {
    self.id = id
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
    self.version = version
  }

  package var zone: TimeZone { TimeZone(identifier: timeZone) ?? .gmt }

  static func check(name: String?, timeZone: String?, terms: String?) throws {
    try Check.name(name, field: "name")
    try Check.text(terms, field: "terms", maxLength: 50_000)
    try Check.name(timeZone, field: "timeZone", maxLength: 64)
    guard let timeZone, TimeZone(identifier: timeZone) == nil else { return }
    throw ServiceError.invalid(
      field: "timeZone",
      "must be a zone such as America/New_York, not \(timeZone.quoted)."
        + Spelling.hint(for: timeZone, among: TimeZone.knownTimeZoneIdentifiers))
  }
}

/// Adds a room.
public struct CreateRoom: InventoryRequest {
  public typealias Reply = Room
  public static let route = Route(
    "inventory.createRoom", access: .admin, effect: .write, summary: "Adds a room.")
  public static let example = CreateRoom(name: "Sound store", timeZone: "Europe/Berlin")
  public static let notes = ["timeZone": "UTC if left out", "currency": "USD if left out"]

  public var name: String
  public var timeZone: String?
  public var currency: Currency?
  public var terms: String?

  public init(
    name: String, timeZone: String? = nil, currency: Currency? = nil, terms: String? = nil
  ) {
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
  }

  public func validate() throws { try Room.check(name: name, timeZone: timeZone, terms: terms) }
}

/// Changes the fields that are given. Signed agreements keep the terms that were signed.
public struct UpdateRoom: InventoryRequest {
  public typealias Reply = Room
  public static let route = Route(
    "inventory.updateRoom", access: .staff, effect: .write,
    summary: "Changes a room's name, time zone, currency or terms.")
  public static let example = UpdateRoom(timeZone: "America/New_York")
  public static let notes = ["currency": "stored amounts keep their number of minor units"]

  public var room: Room.ID?
  public var name: String?
  public var timeZone: String?
  public var currency: Currency?
  public var terms: String?

  public init(
    room: Room.ID? = nil, name: String? = nil, timeZone: String? = nil, currency: Currency? = nil,
    terms: String? = nil
  ) {
    self.room = room
    self.name = name
    self.timeZone = timeZone
    self.currency = currency
    self.terms = terms
  }

  public func validate() throws { try Room.check(name: name, timeZone: timeZone, terms: terms) }
}

/// Lists rooms, oldest first.
public struct ListRooms: InventoryRequest, ListRequest {
  public typealias Item = Room
  public typealias Reply = Page<Room>
  public static let route = Route(
    "inventory.listRooms", access: .member, effect: .read, summary: "Lists rooms, oldest first.")
  public static let example = ListRooms()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}
