import GearbusDatabase

/// Shows and changes the settings for all rooms.
struct GlobalSettingsHandlers: Sendable {
  let database: Database
  let settings: SettingsStore
  let jobs: JobQueue

  func publicAddress(_ request: GetPublicAddress, _ call: Call) async throws
    -> GetPublicAddress.Reply
  {
    .init(url: try await settings.current().address)
  }

  func show(_ request: GetSharingSettings, _ call: Call) async throws -> SharingSettings {
    try await database.read { try reply(in: $0) }
  }

  func update(_ request: UpdateSharingSettings, _ call: Call) async throws -> SharingSettings {
    try await database.write { transaction in
      var current = try settings.current(in: transaction)
      current.stored.apply(request)
      try settings.save(current, in: transaction)
      // Mail that was waiting for the settings to be put right need not wait out its pause.
      try jobs.makeDue(lane: Job.mailLane, in: transaction)
      return try reply(in: transaction)
    }
  }

  private func reply(in transaction: Transaction) throws -> SharingSettings {
    let current = try settings.current(in: transaction)
    let server = current.mailServer
    let failing = try jobs.countFailing(in: transaction)
    let warnings = [
      current.mailWarning,
      NetworkAddress.isLoopback(host: current.host)
        ? "Links lead to \(current.address), which only this machine can open." : nil,
      failing > 0
        ? "\(counted(failing, "delivery", plural: "deliveries")) could not be made." : nil,
    ]
    return SharingSettings(
      publicAddress: current.address, mailServer: server?.url, mailUsername: server?.username,
      hasMailPassword: server?.password != nil, mailFrom: current.mailFrom,
      mailAllowsPlain: server?.allowsPlain ?? false,
      disabledChannels: current.stored.disabledChannels ?? [],
      texts: MailText.Kind.known.filter(\.isForAccounts).map(current.stored.texts.text),
      warnings: warnings.compactMap(\.self))
  }
}

extension GlobalSettingsRecord {
  fileprivate mutating func apply(_ request: UpdateSharingSettings) {
    let before = self
    publicAddress.edit(request.publicAddress)
    mailServer.edit(request.mailServer)
    mailUsername.edit(request.mailUsername)
    mailFrom.edit(request.mailFrom)
    // A password must never be sent to a server that it was not given for.
    if mailServer != before.mailServer || mailUsername != before.mailUsername { mailPassword = nil }
    if let password = request.mailPassword { mailPassword = password.nonEmpty }
    mailAllowsPlain = request.mailAllowsPlain ?? mailAllowsPlain
    disabledChannels = request.disabledChannels ?? disabledChannels
    texts.edit(request.texts)
  }
}
