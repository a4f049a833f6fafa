@_exported import GearbusClient

/// A remark on a booking.
public struct Note: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Note>

  public var id: ID
  public var booking: Booking.ID
  public var text: String

  public init(id: ID, booking: Booking.ID, text: String) {
    self.id = id
    self.booking = booking
    self.text = text
  }
}

/// Adds a note to a booking.
public struct AddNote: ServiceRequest {
  public typealias Reply = Note
  public static let route = Route(
    "notes.add", access: .staff, effect: .write, summary: "Adds a note to a booking.")
  public static let example = AddNote(booking: "bkg_1", text: "The lens cap is missing.")

  public var booking: Booking.ID
  public var text: String

  public init(booking: Booking.ID, text: String) {
    self.booking = booking
    self.text = text
  }

  public func validate() throws { try Check.name(text, field: "text", maxLength: 2000) }
}

/// Lists a booking's notes, oldest first.
public struct ListNotes: ListRequest {
  public typealias Item = Note
  public typealias Reply = Page<Note>
  public static let route = Route(
    "notes.list", access: .staff, effect: .read, summary: "Lists a booking's notes.")
  public static let example = ListNotes(booking: "bkg_1")

  public var booking: Booking.ID
  public var limit: Int?
  public var cursor: String?

  public init(booking: Booking.ID, limit: Int? = nil, cursor: String? = nil) {
    self.booking = booking
    self.limit = limit
    self.cursor = cursor
  }
}
