import GearbusMessaging

/// A document that was drawn for the caller. Its bytes are the reply's attachment.
public struct DrawnDocument: Codable, Hashable, Sendable {
  public var fileName: String
  public var contentType: String

  public init(fileName: String, contentType: String) {
    self.fileName = fileName
    self.contentType = contentType
  }
}

/// Draws a booking's pick list, quote or receipt as it is now, as a PDF.
public struct GetDocument: SharingRequest {
  public struct Kind: OpenEnum {
    /// What to fetch from the shelves, with boxes to tick.
    public static let pickList = Kind(name: "pick-list")
    public static let quote = Kind(name: "quote")
    /// With its fees and payments.
    public static let receipt = Kind(name: "receipt")
    public static let known = [pickList, quote, receipt]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public typealias Reply = DrawnDocument
  public static let route = Route(
    "sharing.document", access: .member, effect: .read,
    summary: "Draws a booking's pick list, quote or receipt as a PDF.")
  public static let example = GetDocument(booking: "bkg_1", kind: .quote)

  public var booking: Booking.ID
  public var kind: Kind

  public init(booking: Booking.ID, kind: Kind) {
    self.booking = booking
    self.kind = kind
  }

  public func validate() throws { try Check.known(kind, field: "kind") }
}

/// Draws sheets of labels as a PDF. Each has a QR code of the bare tag, so it outlasts any address.
public struct PrintLabels: SharingRequest {
  public struct Sheet: OpenEnum {
    /// Letter, 30 of 2⅝ by 1 inch.
    public static let letter30 = Sheet(name: "avery-5160")
    /// Letter, 80 of 1¾ by ½ inch.
    public static let letter80 = Sheet(name: "avery-5167")
    /// Letter, 10 of 4 by 2 inches.
    public static let letter10 = Sheet(name: "avery-5163")
    /// A4, 21 of 63.5 by 38.1 mm.
    public static let a4With21 = Sheet(name: "avery-l7160")
    /// A4, 65 of 38.1 by 21.2 mm.
    public static let a4With65 = Sheet(name: "avery-l7651")
    /// A roll, 62 by 29 mm.
    public static let roll62 = Sheet(name: "brother-dk-11209")
    /// A roll, 57 by 32 mm.
    public static let roll57 = Sheet(name: "dymo-30334")
    public static let known = [letter30, letter80, letter10, a4With21, a4With65, roll62, roll57]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public typealias Reply = DrawnDocument
  public static let route = Route(
    "sharing.labels", access: .desk, effect: .read, summary: "Draws sheets of QR labels as a PDF.")
  public static let example = PrintLabels(tags: ["CAM-001"], sheet: .a4With21)
  public static let notes = [
    "tags": "all the room's units, or the model's, if left out",
    "sheet": "one that fits the room's paper if left out",
    "skip": "labels that are gone from the first sheet",
  ]
  public static let limit = 5000

  public var room: Room.ID?
  public var tags: [String]?
  public var model: GearModel.ID?
  public var sheet: Sheet?
  public var skip: Int?

  public init(
    room: Room.ID? = nil, tags: [String]? = nil, model: GearModel.ID? = nil, sheet: Sheet? = nil,
    skip: Int? = nil
  ) {
    self.room = room
    self.tags = tags
    self.model = model
    self.sheet = sheet
    self.skip = skip
  }

  public func validate() throws {
    try Check.count(tags, 1...Self.limit, field: "tags")
    for (index, tag) in (tags ?? []).enumerated() {
      try Check.name(tag, field: "tags[\(index)]", maxLength: Check.tagLength)
    }
    try Check.known(sheet, field: "sheet")
    try Check.range(skip, 0...100, field: "skip")
  }
}

/// Draws invitation or reset links as cards with QR codes, to hand out where there is no mail.
public struct PrintAccountLinks: SharingRequest {
  public typealias Reply = DrawnDocument
  public static let route = Route(
    "sharing.accountCards", access: .staff, effect: .read,
    summary: "Draws invitation or reset links as a PDF of cards with QR codes.")
  public static let example = PrintAccountLinks(links: [
    AccountLink(
      kind: .invitation, account: "usr_1", username: "sample.student", path: "/account#SECRET",
      expiresAt: .placeholder)
  ])

  public var room: Room.ID?
  public var links: [AccountLink]

  public init(room: Room.ID? = nil, links: [AccountLink]) {
    self.room = room
    self.links = links
  }

  public func validate() throws {
    try Check.count(links, 1...InvitePeople.limit, field: "links")
    for (index, link) in links.enumerated() {
      for (text, field) in [(link.path, "path"), (link.username, "username"), (link.name, "name")] {
        try Check.line(text, field: "links[\(index)].\(field)")
      }
    }
  }
}

/// Encodes a text as a QR code.
public struct DrawQRCode: SharingRequest {
  public struct Reply: Codable, Sendable {
    /// From the top, with 1 for a dark module and 0 for a light one. Leave four light ones around it.
    public var rows: [String]

    public init(rows: [String]) {
      self.rows = rows
    }
  }

  public static let route = Route(
    "sharing.qrCode", access: .member, effect: .read,
    summary: "Encodes a text as the modules of a QR code.")
  public static let example = DrawQRCode(text: "CAM-001")

  public var text: String

  public init(text: String) {
    self.text = text
  }

  public func validate() throws { try Check.name(text, field: "text", maxLength: 500) }
}

/// Says where the room's links lead.
public struct GetPublicAddress: SharingRequest {
  public struct Reply: Codable, Sendable {
    /// With no slash at its end.
    public var url: String

    public init(url: String) {
      self.url = url
    }
  }

  public static let route = Route(
    "sharing.address", access: .anyone, effect: .read,
    summary: "Gives the public address that links use.")
  public static let example = GetPublicAddress()

  public init() {}
}
