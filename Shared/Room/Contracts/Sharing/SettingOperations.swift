import GearbusMessaging

/// The words of one kind of mail. A name in braces, such as `{name}`, is filled in.
public struct MailText: Codable, Hashable, Sendable {
  public struct Kind: OpenEnum {
    /// Also for a booking whose times have changed.
    public static let confirmation = Kind(name: "confirmation")
    /// Also for a request that was declined.
    public static let cancellation = Kind(name: "cancellation")
    public static let agreement = Kind(name: "agreement")
    public static let dueSoon = Kind(name: "due-soon")
    public static let overdue = Kind(name: "overdue")
    public static let invitation = Kind(name: "invitation")
    public static let reset = Kind(name: "reset")
    public static let known = [
      confirmation, cancellation, agreement, dueSoon, overdue, invitation, reset,
    ]

    public let name: String

    public init(name: String) { self.name = name }

    /// Those that carry a secret link belong to no room, and are an admin's to edit.
    package var isForAccounts: Bool { self == .invitation || self == .reset }

    /// The names that its text can have in braces.
    public var placeholders: [String] {
      self == .reset
        ? ["username", "link"]
        : self == .invitation
          ? ["name", "username", "link"]
          : ["name", "room", "number", "from", "to", "gear", "total", "status"]
    }
  }

  public var kind: Kind
  /// In a request, leaving one out keeps it, and an empty one brings back the standard words.
  public var subject: String?
  public var body: String?
  public var enabled: Bool?

  public init(kind: Kind, subject: String? = nil, body: String? = nil, enabled: Bool? = nil) {
    self.kind = kind
    self.subject = subject
    self.body = body
    self.enabled = enabled
  }

  static func check(_ texts: [MailText]?, forAccounts: Bool) throws {
    try Check.count(texts, 0...20, field: "texts")
    for (index, text) in (texts ?? []).enumerated() {
      let field = "texts[\(index)]"
      let kinds = Kind.known.filter { $0.isForAccounts == forAccounts }
      guard kinds.contains(text.kind) else {
        throw ServiceError.invalid(
          field: "\(field).kind", "must be one of \(kinds.map(\.name).joined(separator: ", "))")
      }
      try Check.line(text.subject, field: "\(field).subject")
      try Check.text(text.body, field: "\(field).body", maxLength: 10_000)
      for (words, part) in [(text.subject, "subject"), (text.body, "body")] {
        // A subject is kept in the list of deliveries, where no secret may stand.
        let known = text.kind.placeholders.filter { part == "body" || $0 != "link" }
        guard
          let unknown = words?.matches(of: /\{(\w+)\}/).first(where: {
            !known.contains(String($0.1))
          })
        else { continue }
        throw ServiceError.invalid(
          field: "\(field).\(part)",
          "has \(unknown.0), and can have \(known.map { "{\($0)}" }.joined(separator: " "))")
      }
      guard !forAccounts || text.body?.nonEmpty?.contains("{link}") != false else {
        throw ServiceError.invalid(field: "\(field).body", "must have {link}")
      }
    }
  }
}

/// How a room's documents and mails look.
public struct Stationery: Codable, Hashable, Sendable {
  public struct Paper: OpenEnum {
    public static let a4 = Paper(name: "a4")
    public static let letter = Paper(name: "letter")
    public static let known = [a4, letter]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public var room: Room.ID
  /// Letter where the currency is USD, CAD or MXN, until it is set.
  public var paper: Paper
  public var hasLogo: Bool
  /// Where answers to the room's mails go.
  public var replyTo: String?
  /// How long before gear is due its borrower is reminded.
  public var dueSoonHours: Int
  public var texts: [MailText]

  public init(
    room: Room.ID, paper: Paper, hasLogo: Bool, replyTo: String? = nil, dueSoonHours: Int,
    texts: [MailText]
  ) {
    self.room = room
    self.paper = paper
    self.hasLogo = hasLogo
    self.replyTo = replyTo
    self.dueSoonHours = dueSoonHours
    self.texts = texts
  }
}

/// Gives a room's paper, logo and mail texts.
public struct GetStationery: SharingRequest {
  public typealias Reply = Stationery
  public static let route = Route(
    "sharing.stationery", access: .staff, effect: .read,
    summary: "Gives a room's paper size and mail texts.")
  public static let example = GetStationery()

  public var room: Room.ID?

  public init(room: Room.ID? = nil) {
    self.room = room
  }
}

/// Changes the parts of a room's stationery that are given.
public struct UpdateStationery: SharingRequest {
  public typealias Reply = Stationery
  public static let route = Route(
    "sharing.updateStationery", access: .staff, effect: .write,
    summary: "Changes a room's paper size or mail texts.")
  public static let example = UpdateStationery(
    paper: .a4, texts: [MailText(kind: .dueSoon, subject: "Due {to}")])

  public var room: Room.ID?
  public var paper: Stationery.Paper?
  public var replyTo: String?
  public var dueSoonHours: Int?
  public var texts: [MailText]?

  public init(
    room: Room.ID? = nil, paper: Stationery.Paper? = nil, replyTo: String? = nil,
    dueSoonHours: Int? = nil, texts: [MailText]? = nil
  ) {
    self.room = room
    self.paper = paper
    self.replyTo = replyTo
    self.dueSoonHours = dueSoonHours
    self.texts = texts
  }

  public func validate() throws {
    try Check.known(paper, field: "paper")
    try Check.email(replyTo, field: "replyTo")
    try Check.range(dueSoonHours, 1...720, field: "dueSoonHours")
    try MailText.check(texts, forAccounts: false)
  }
}

/// Puts the attached PNG or JPEG on a room's documents from now on. With no attachment it removes the logo.
public struct SetLogo: SharingRequest {
  public typealias Reply = Stationery
  public static let route = Route(
    "sharing.setLogo", access: .staff, effect: .write,
    summary: "Puts the attached PNG or JPEG on a room's documents.")
  public static let example = SetLogo()
  public static let byteLimit = 2 << 20

  public var room: Room.ID?

  public init(room: Room.ID? = nil) {
    self.room = room
  }
}

/// What an admin sets for all rooms.
public struct SharingSettings: Codable, Hashable, Sendable {
  /// What links start with.
  public var publicAddress: String
  /// `smtp://HOST:587`, on which STARTTLS is required, or `smtps://HOST:465`.
  public var mailServer: String?
  public var mailUsername: String?
  public var hasMailPassword: Bool
  public var mailFrom: String?
  /// Whether a server that offers no TLS is used anyway. One on this machine always is.
  public var mailAllowsPlain: Bool
  public var disabledChannels: [ShareChannel]
  /// For invitations and resets.
  public var texts: [MailText]
  /// What an admin should know, such as that mail goes to a folder.
  public var warnings: [String]

  public init(
    publicAddress: String, mailServer: String? = nil, mailUsername: String? = nil,
    hasMailPassword: Bool, mailFrom: String? = nil, mailAllowsPlain: Bool,
    disabledChannels: [ShareChannel], texts: [MailText], warnings: [String]
  ) {
    self.publicAddress = publicAddress
    self.mailServer = mailServer
    self.mailUsername = mailUsername
    self.hasMailPassword = hasMailPassword
    self.mailFrom = mailFrom
    self.mailAllowsPlain = mailAllowsPlain
    self.disabledChannels = disabledChannels
    self.texts = texts
    self.warnings = warnings
  }
}

/// Gives the public address, the mail server and the channels that are off.
public struct GetSharingSettings: SharingRequest {
  public typealias Reply = SharingSettings
  public static let route = Route(
    "sharing.settings", access: .admin, effect: .read,
    summary: "Gives the public address and the mail settings.")
  public static let example = GetSharingSettings()

  public init() {}
}

/// Changes the settings that are given. An empty text goes back to the operator's environment.
/// Another server or username drops the password, so that it is never sent elsewhere.
public struct UpdateSharingSettings: SharingRequest {
  public typealias Reply = SharingSettings
  public static let route = Route(
    "sharing.updateSettings", access: .admin, effect: .secretWrite,
    summary: "Sets the public address, the mail server, or the channels that are off.")
  public static let example = UpdateSharingSettings(publicAddress: "https://gear.example.edu")

  public var publicAddress: String?
  public var mailServer: String?
  public var mailUsername: String?
  public var mailPassword: String?
  public var mailFrom: String?
  public var mailAllowsPlain: Bool?
  public var disabledChannels: [ShareChannel]?
  public var texts: [MailText]?

  public init(
    publicAddress: String? = nil, mailServer: String? = nil, mailUsername: String? = nil,
    mailPassword: String? = nil, mailFrom: String? = nil, mailAllowsPlain: Bool? = nil,
    disabledChannels: [ShareChannel]? = nil, texts: [MailText]? = nil
  ) {
    self.publicAddress = publicAddress
    self.mailServer = mailServer
    self.mailUsername = mailUsername
    self.mailPassword = mailPassword
    self.mailFrom = mailFrom
    self.mailAllowsPlain = mailAllowsPlain
    self.disabledChannels = disabledChannels
    self.texts = texts
  }

  public func validate() throws {
    for (text, field) in [
      (publicAddress, "publicAddress"), (mailServer, "mailServer"), (mailUsername, "mailUsername"),
    ] {
      try Check.line(text, field: field, maxLength: 300)
    }
    try Check.line(mailPassword, field: "mailPassword", maxLength: 1024)
    try Check.email(mailFrom, field: "mailFrom")
    try Check.count(disabledChannels, 0...20, field: "disabledChannels")
    for channel in disabledChannels ?? [] { try Check.known(channel, field: "disabledChannels") }
    try MailText.check(texts, forAccounts: true)
  }
}

/// Sends a mail at once, past the queue, and says what the server answered.
public struct SendTestMail: SharingRequest {
  public struct Reply: Codable, Sendable {
    /// `sent`, `filed` or `failed`.
    public var status: QueuedDelivery.State
    public var message: String

    public init(status: QueuedDelivery.State, message: String) {
      self.status = status
      self.message = message
    }
  }

  public static let route = Route(
    "sharing.sendTestMail", access: .admin, effect: .write,
    summary: "Sends a test message, and says how it went.")
  public static let example = SendTestMail(to: "admin@example.edu")

  public var to: String

  public init(to: String) {
    self.to = to
  }

  public func validate() throws {
    try Check.name(to, field: "to", maxLength: 254)
    try Check.email(to, field: "to")
  }
}
