@_exported import GearbusClient

/// A remark on a booking.
public struct Note: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with a booking's.
  public typealias ID = Identifier<Note>

  /// Given by the service.
  public var id: ID
  /// The booking that it is about.
  public var booking: Booking.ID
  /// What staff wrote.
  public var text: String

  /// Makes a note from its fields.
  public init(id: ID, booking: Booking.ID, text: String) {
    self.id = id
    self.booking = booking
    self.text = text
  }
}

/// Adds a note to a booking.
public struct AddNote: ServiceRequest {
  /// The note as it was stored.
  public typealias Reply = Note
  /// Staff may call it, and it writes.
  public static let route = Route(
    "notes.add", access: .staff, effect: .write, summary: "Adds a note to a booking.")
  /// What `gear describe` shows.
  public static let example = AddNote(booking: "bkg_1", text: "The lens cap is missing.")

  /// The booking that the note is about.
  public var booking: Booking.ID
  /// At most 2,000 characters.
  public var text: String

  /// Makes the request from its fields.
  public init(booking: Booking.ID, text: String) {
    self.booking = booking
    self.text = text
  }

  /// The bus calls this before the handler runs.
  public func validate() throws { try Check.name(text, field: "text", maxLength: 2000) }
}

/// Lists a booking's notes, oldest first.
public struct ListNotes: ListRequest {
  /// What is listed.
  public typealias Item = Note
  /// One page of notes.
  public typealias Reply = Page<Note>
  /// Staff may call it, and it only reads.
  public static let route = Route(
    "notes.list", access: .staff, effect: .read, summary: "Lists a booking's notes.")
  /// What `gear describe` shows.
  public static let example = ListNotes(booking: "bkg_1")

  /// The booking whose notes are wanted.
  public var booking: Booking.ID
  /// The most notes on one page.
  public var limit: Int?
  /// Where the last page ended. Nil starts at the first note.
  public var cursor: String?

  /// Makes the request from its fields.
  public init(booking: Booking.ID, limit: Int? = nil, cursor: String? = nil) {
    self.booking = booking
    self.limit = limit
    self.cursor = cursor
  }
}
