import GearbusDatabase

/// The settings for all rooms: what an admin has stored, or else the operator's environment.
struct Site: Sendable {
  struct Stored: Codable, Sendable {
    var publicAddress: String?
    var mailServer: String?
    var mailUsername: String?
    /// A mail server has to be shown it, so it cannot be kept as a hash.
    var mailPassword: String?
    var mailFrom: String?
    var mailAllowsPlain: Bool?
    var disabledChannels: [ShareChannel]?
    var texts: [MailText]?
  }

  static let id = "site"

  var stored: Stored
  let environment: ServiceEnvironment

  var address: String {
    let given = stored.publicAddress ?? setting("GEAR_PUBLIC_URL") ?? "http://127.0.0.1:7410"
    return WebAddress(given, schemes: "http", "https")?.origin ?? given
  }

  var host: String { WebAddress(address, schemes: "http", "https")?.bracketedHost ?? "localhost" }
  var mailFrom: String? { stored.mailFrom ?? setting("GEAR_MAIL_FROM") }
  var mailFolder: String? { environment.dataDirectory.map { $0 + "/mail" } }

  /// The environment's sign-in goes only with the environment's server.
  var server: SMTPServer? {
    let isStored = stored.mailServer != nil
    return (stored.mailServer ?? setting("GEAR_SMTP_URL")).map {
      SMTPServer(
        url: $0, username: isStored ? stored.mailUsername : setting("GEAR_SMTP_USER"),
        password: isStored ? stored.mailPassword : setting("GEAR_SMTP_PASSWORD"),
        allowsPlain: stored.mailAllowsPlain ?? (!isStored && setting("GEAR_SMTP_PLAIN") == "1"),
        authorities: setting("GEAR_CA_FILE"))
    }
  }

  var mailWarning: String? {
    server != nil
      ? nil
      : "No mail server is set, so messages are not sent. They are written as .eml files to \(mailFolder ?? "nowhere, as there is no data folder")."
  }

  func isOn(_ channel: ShareChannel) -> Bool { stored.disabledChannels?.contains(channel) != true }

  func check() throws {
    guard
      WebAddress(
        stored.publicAddress ?? setting("GEAR_PUBLIC_URL") ?? address, schemes: "http", "https")?
        .isBare == true
    else {
      throw ServiceError.invalid(
        field: stored.publicAddress == nil ? "GEAR_PUBLIC_URL" : "publicAddress",
        "must look like https://gear.example.edu, with no path")
    }
    guard let server else { return }
    guard WebAddress(server.url, schemes: "smtp", "smtps")?.isBare == true else {
      throw ServiceError.invalid(
        field: stored.mailServer == nil ? "GEAR_SMTP_URL" : "mailServer",
        "must look like smtp://HOST:587 or smtps://HOST:465")
    }
    guard mailFrom?.isEmailAddress == true else {
      throw ServiceError.invalid(
        field: stored.mailServer == nil ? "GEAR_MAIL_FROM" : "mailFrom",
        "must be the address that mail is sent from")
    }
  }

  private func setting(_ name: String) -> String? { environment.settings[name]?.nonEmpty }
}

/// A room's stationery, as far as its staff have set it.
struct RoomStyle: Codable, Sendable {
  var paper: Stationery.Paper?
  var logo: StoredFile.ID?
  var replyTo: String?
  var dueSoonHours: Int?
  var texts: [MailText]?

  init(of room: Room.ID, in transaction: Transaction) throws {
    if let stored: Self = try transaction.record("settings", id: room) { self = stored }
  }

  var dueSoon: Duration { .hours(dueSoonHours ?? 24) }

  func paper(in room: Room) -> Stationery.Paper {
    paper ?? (["USD", "CAD", "MXN"].contains(room.currency.description) ? .letter : .a4)
  }
}
