import GearbusMessaging

/// How a room's documents and mails look.
public struct DocumentSettings: Codable, Hashable, Sendable {
  /// The size of a document's pages.
  public struct Paper: OpenEnum {
    /// 210 by 297 mm.
    public static let a4 = Paper(name: "a4")
    /// 8½ by 11 inches.
    public static let letter = Paper(name: "letter")
    /// The values that this release knows. A later release may send others.
    public static let known = [a4, letter]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// When staff are told of new requests, bookings at risk and reported problems.
  public struct StaffNotices: OpenEnum {
    /// Never.
    public static let off = StaffNotices(name: "off")
    /// Within a minute.
    public static let atOnce = StaffNotices(name: "at-once")
    /// In one mail at `digestHour`, on the days when there is something to tell.
    public static let daily = StaffNotices(name: "daily")
    /// The values that this release knows. A later release may send others.
    public static let known = [off, atOnce, daily]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// Each room has settings of its own.
  public var room: Room.ID
  /// Letter where the currency is USD, CAD or MXN, until it is set.
  public var paper: Paper
  /// Whether `SetLogo` has put a picture on its documents.
  public var hasLogo: Bool
  /// Where answers to the room's mails go. Nil sends them to the sender's address.
  public var replyTo: String?
  /// How long before gear is due its borrower is reminded.
  public var dueSoonHours: Int
  /// The words in use for each kind of mail to borrowers and instructors.
  public var texts: [MailText]
  /// Where the notices for staff go. There are none without an address.
  public var staffAddresses: [String]?
  /// When those are sent: `at-once` until it is set.
  public var staffNotices: StaffNotices?
  /// The hour of the daily digest on the room's clock: 7 until it is set.
  public var digestHour: Int?
  /// How many days before a training lapses its holder is reminded: 30 until it is set.
  public var trainingReminderDays: Int?

  /// For a stub's reply. `UpdateDocumentSettings` changes the real ones.
  public init(
    room: Room.ID, paper: Paper, hasLogo: Bool, replyTo: String? = nil, dueSoonHours: Int,
    texts: [MailText], staffAddresses: [String]? = nil, staffNotices: StaffNotices? = nil,
    digestHour: Int? = nil,
    trainingReminderDays: Int? = nil
  ) {
    self.room = room
    self.paper = paper
    self.hasLogo = hasLogo
    self.replyTo = replyTo
    self.dueSoonHours = dueSoonHours
    self.texts = texts
    self.staffAddresses = staffAddresses
    self.staffNotices = staffNotices
    self.digestHour = digestHour
    self.trainingReminderDays = trainingReminderDays
  }
}

/// Gives a room's paper, logo and mail texts.
public struct GetDocumentSettings: SharingRequest {
  /// All of the room's settings, as they are now.
  public typealias Reply = DocumentSettings
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.stationery", access: .staff, effect: .read,
    summary: "Gives a room's paper size and mail texts.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetDocumentSettings()

  /// Nil means the oldest room.
  public var room: Room.ID?

  /// With no argument, asks about the oldest room.
  public init(room: Room.ID? = nil) {
    self.room = room
  }
}

/// Changes the parts of a room's document settings that are given.
public struct UpdateDocumentSettings: SharingRequest {
  /// All of the room's settings, as they are now.
  public typealias Reply = DocumentSettings
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.updateStationery", access: .staff, effect: .write,
    summary: "Changes a room's paper size or mail texts.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateDocumentSettings(
    paper: .a4, texts: [MailText(kind: .dueSoon, subject: "Due {to}")])

  /// Nil means the oldest room.
  public var room: Room.ID?
  /// For documents that are drawn from now on. Nil keeps it.
  public var paper: DocumentSettings.Paper?
  /// Where answers to the room's mails go. Nil keeps it, and an empty one removes it.
  public var replyTo: String?
  /// How long before gear is due its borrower is reminded, from 1 to 720. Nil keeps it.
  public var dueSoonHours: Int?
  /// Changes to the room's mails. A kind that is left out stays as it is.
  public var texts: [MailText]?
  /// Replaces the addresses to which the notices for staff go, up to 20. Nil keeps them.
  public var staffAddresses: [String]?
  /// When those are sent. Nil keeps it.
  public var staffNotices: DocumentSettings.StaffNotices?
  /// The hour of the daily digest on the room's clock, from 0 to 23. Nil keeps it.
  public var digestHour: Int?
  /// How many days before a training lapses its holder is reminded, from 1 to 365. Nil keeps it.
  public var trainingReminderDays: Int?

  /// What is left out stays as it is.
  public init(
    room: Room.ID? = nil, paper: DocumentSettings.Paper? = nil, replyTo: String? = nil,
    dueSoonHours: Int? = nil, texts: [MailText]? = nil, staffAddresses: [String]? = nil,
    staffNotices: DocumentSettings.StaffNotices? = nil, digestHour: Int? = nil,
    trainingReminderDays: Int? = nil
  ) {
    self.room = room
    self.paper = paper
    self.replyTo = replyTo
    self.dueSoonHours = dueSoonHours
    self.texts = texts
    self.staffAddresses = staffAddresses
    self.staffNotices = staffNotices
    self.digestHour = digestHour
    self.trainingReminderDays = trainingReminderDays
  }

  /// Throws `invalid` for a value out of range, or a text with a name in braces that is unknown.
  public func validate() throws {
    try Check.known(paper, field: "paper")
    try Check.email(replyTo, field: "replyTo")
    try Check.range(dueSoonHours, 1...720, field: "dueSoonHours")
    try MailText.check(texts, forAccounts: false)
    try Check.count(staffAddresses, 0...20, field: "staffAddresses")
    for (index, address) in (staffAddresses ?? []).enumerated() {
      try Check.name(address, field: "staffAddresses[\(index)]", maxLength: 254)
      try Check.email(address, field: "staffAddresses[\(index)]")
    }
    try Check.known(staffNotices, field: "staffNotices")
    try Check.range(digestHour, 0...23, field: "digestHour")
    try Check.range(trainingReminderDays, 1...365, field: "trainingReminderDays")
  }
}

/// Puts the attached PNG or JPEG on a room's documents from now on. With no attachment it
/// removes the logo.
public struct SetLogo: SharingRequest {
  /// All of the room's settings, as they are now.
  public typealias Reply = DocumentSettings
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.setLogo", access: .staff, effect: .write,
    summary: "Puts the attached PNG or JPEG on a room's documents.")
  /// A valid request, which `gear describe` shows.
  public static let example = SetLogo()
  /// The largest attachment that is accepted.
  public static let byteLimit = 2 << 20

  /// Nil means the oldest room.
  public var room: Room.ID?

  /// Send the picture as the call's one attachment.
  public init(room: Room.ID? = nil) {
    self.room = room
  }
}

/// Another name for `DocumentSettings`, which code written for release 1.0.0 uses.
public typealias Stationery = DocumentSettings

/// Another name for `GetDocumentSettings`, which code written for release 1.0.0 uses.
public typealias GetStationery = GetDocumentSettings

/// Another name for `UpdateDocumentSettings`, which code written for release 1.0.0 uses.
public typealias UpdateStationery = UpdateDocumentSettings
