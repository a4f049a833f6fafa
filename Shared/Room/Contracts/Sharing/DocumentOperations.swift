import GearbusMessaging

/// A document that was drawn for the caller. Its bytes are the reply's attachment.
public struct DrawnDocument: Codable, Hashable, Sendable {
  /// A name to save it under, with its extension.
  public var fileName: String
  /// Its media type, such as `application/pdf`.
  public var contentType: String

  /// Describes bytes that travel beside it.
  public init(fileName: String, contentType: String) {
    self.fileName = fileName
    self.contentType = contentType
  }
}

/// Draws a booking's pick list, quote or receipt as it is now, as a PDF.
public struct GetDocument: SharingRequest {
  /// The documents that can be drawn for a booking at any time.
  public struct Kind: OpenEnum {
    /// What to fetch from the shelves, with boxes to tick.
    public static let pickList = Kind(name: "pick-list")
    /// The gear with its prices and the total.
    public static let quote = Kind(name: "quote")
    /// With its fees and payments.
    public static let receipt = Kind(name: "receipt")
    /// The values that this release knows. A later release may send others.
    public static let known = [pickList, quote, receipt]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The name and type of the attached PDF.
  public typealias Reply = DrawnDocument
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.document", access: .member, effect: .read,
    summary: "Draws a booking's pick list, quote or receipt as a PDF.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetDocument(booking: "bkg_1", kind: .quote)

  /// One that the caller may see.
  public var booking: Booking.ID
  /// A receipt is only for the borrower and the desk.
  public var kind: Kind

  /// Nothing is stored, so each call shows the booking afresh.
  public init(booking: Booking.ID, kind: Kind) {
    self.booking = booking
    self.kind = kind
  }

  /// Throws `invalid` for a `kind` that this release does not know.
  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Draws a borrower's charges, payments and balance as a PDF. A member can have only their own.
public struct GetStatement: SharingRequest {
  /// The name and type of the attached PDF.
  public typealias Reply = DrawnDocument
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.statement", access: .member, effect: .read,
    summary: "Draws a person's statement as a PDF.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetStatement(person: "per_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "since": "how far back it lists settled bookings; 90 days if left out"
  ]

  /// The borrower.
  public var person: Person.ID
  /// The first day of which it has the bookings that are settled. Nil means 90 days ago.
  public var since: CalendarDay?

  /// Nothing is stored, so each call shows the balance afresh.
  public init(person: Person.ID, since: CalendarDay? = nil) {
    self.person = person
    self.since = since
  }
}

/// Draws invitation or reset links as cards with QR codes, to hand out where there is no mail.
public struct PrintAccountLinks: SharingRequest {
  /// The name and type of the attached PDF.
  public typealias Reply = DrawnDocument
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.accountCards", access: .staff, effect: .read,
    summary: "Draws invitation or reset links as a PDF of cards with QR codes.")
  /// A valid request, which `gear describe` shows.
  public static let example = PrintAccountLinks(links: [
    AccountLink(
      kind: .invitation, account: "usr_1", username: "sample.student", path: "/account#SECRET",
      expiresAt: .placeholder)
  ])

  /// Whose name and paper size the cards have. Nil means the oldest room.
  public var room: Room.ID?
  /// One card for each, as auth or `InvitePeople` gave them.
  public var links: [AccountLink]

  /// The links are printed as given, and not checked with auth.
  public init(room: Room.ID? = nil, links: [AccountLink]) {
    self.room = room
    self.links = links
  }

  /// Throws `invalid` for no links or too many, or a text in one that is not one short line.
  public func validate() throws {
    try Check.count(links, 1...InvitePeople.limit, field: "links")
    for (index, link) in links.enumerated() {
      for (text, field) in [(link.path, "path"), (link.username, "username"), (link.name, "name")] {
        try Check.line(text, field: "links[\(index)].\(field)")
      }
    }
  }
}
