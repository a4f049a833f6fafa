import GearbusDatabase

/// What an admin has set for all rooms. Nil leaves a setting to the operator's environment.
struct GlobalSettingsRecord: Codable, Sendable {
  var publicAddress: String?
  var mailServer: String?
  var mailUsername: String?
  /// A mail server has to be shown it, so it cannot be kept as a hash.
  var mailPassword: String?
  var mailFrom: String?
  var mailAllowsPlain: Bool?
  var disabledChannels: [ShareChannel]?
  var texts: [MailTextRecord]?
}

/// The settings in use for all rooms: what an admin has stored, or else the operator's environment.
struct GlobalSettings: Sendable {
  var stored: GlobalSettingsRecord
  let environment: ServiceEnvironment

  var address: String { webAddress?.origin ?? givenAddress }
  var host: String { webAddress?.bracketedHost ?? "localhost" }
  var mailFrom: String? { stored.mailFrom ?? setting("GEAR_MAIL_FROM") }
  var mailFolder: MailFolder? { MailFolder(in: environment) }

  /// The environment's sign-in goes only with the environment's server.
  var mailServer: SMTPServer? {
    let isStored = stored.mailServer != nil
    return (stored.mailServer ?? setting("GEAR_SMTP_URL")).map {
      SMTPServer(
        url: $0, username: isStored ? stored.mailUsername : setting("GEAR_SMTP_USER"),
        password: isStored ? stored.mailPassword : setting("GEAR_SMTP_PASSWORD"),
        allowsPlain: stored.mailAllowsPlain ?? (!isStored && setting("GEAR_SMTP_PLAIN") == "1"),
        authorities: environment.authoritiesFile)
    }
  }

  var mailWarning: String? {
    guard mailServer == nil else { return nil }
    let place = mailFolder?.path ?? "nowhere, as there is no data folder"
    return
      "No mail server is set, so messages are not sent. They are written as .eml files to \(place)."
  }

  func isOn(_ channel: ShareChannel) -> Bool { stored.disabledChannels?.contains(channel) != true }

  func check() throws {
    guard webAddress?.isBare == true else {
      throw ServiceError.invalid(
        field: stored.publicAddress == nil ? "GEAR_PUBLIC_URL" : "publicAddress",
        "must look like https://gear.example.edu, with no path")
    }
    guard let mailServer else { return }
    guard WebAddress(mailServer.url, schemes: "smtp", "smtps")?.isBare == true else {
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

  private var givenAddress: String {
    stored.publicAddress ?? setting("GEAR_PUBLIC_URL") ?? "http://127.0.0.1:7410"
  }

  private var webAddress: WebAddress? { WebAddress(givenAddress, schemes: "http", "https") }

  private func setting(_ name: String) -> String? { environment.settings[name]?.nonEmpty }
}

extension ServiceEnvironment {
  /// A file of the certificate authorities to trust, in place of the system's.
  var authoritiesFile: String? { settings["GEAR_CA_FILE"]?.nonEmpty }
}
