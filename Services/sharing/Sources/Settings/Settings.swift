import GearbusDatabase
import GearbusDrawing

/// Showing and changing the site's settings and the rooms' stationery.
struct Settings: Sendable {
  let office: Office
  private let lane = Lane("a logo", queueLimit: 8)

  init(office: Office) { self.office = office }

  func show(_ request: GetSharingSettings, _ call: Call) async throws -> SharingSettings {
    try await office.database.read(present)
  }

  func update(_ request: UpdateSharingSettings, _ call: Call) async throws -> SharingSettings {
    try await office.database.write { transaction in
      var site = try office.site(in: transaction)
      let before = site.stored
      site.stored.publicAddress.edit(request.publicAddress)
      site.stored.mailServer.edit(request.mailServer)
      site.stored.mailUsername.edit(request.mailUsername)
      site.stored.mailFrom.edit(request.mailFrom)
      if (site.stored.mailServer, site.stored.mailUsername) != (
        before.mailServer, before.mailUsername
      ) {
        site.stored.mailPassword = nil
      }
      if let password = request.mailPassword { site.stored.mailPassword = password.nonEmpty }
      site.stored.mailAllowsPlain = request.mailAllowsPlain ?? before.mailAllowsPlain
      site.stored.disabledChannels = request.disabledChannels ?? before.disabledChannels
      site.stored.texts.edit(request.texts)
      try site.check()
      try transaction.save(site.stored, in: "settings", id: Site.id)
      // What was waiting for the settings to be put right need not wait out its pause.
      try office.queue(transaction).hurry(lane: Job.mailLane)
      return try present(transaction)
    }
  }

  func showStationery(_ request: GetStationery, _ call: Call) async throws -> Stationery {
    let room = try await office.room(request.room, for: call, as: .staff)
    return try await office.database.read {
      Self.present(try RoomStyle(of: room.id, in: $0), of: room)
    }
  }

  func updateStationery(_ request: UpdateStationery, _ call: Call) async throws -> Stationery {
    try await change(request.room, for: call) { style, _ in
      style.paper = request.paper ?? style.paper
      style.dueSoonHours = request.dueSoonHours ?? style.dueSoonHours
      style.replyTo.edit(request.replyTo)
      style.texts.edit(request.texts)
    }
  }

  func setLogo(_ request: SetLogo, _ call: Call) async throws -> Stationery {
    guard call.attachments.count <= 1, call.attachments.first?.count ?? 0 <= SetLogo.byteLimit
    else {
      throw ServiceError(
        .tooLarge, "The logo is one attachment of at most \(SetLogo.byteLimit >> 20) MiB.")
    }
    let picture = try await lane.run { try call.attachments.first.map { try Logo($0).compact() } }
    return try await change(request.room, for: call) { style, files in
      if let old = style.logo { try files.delete(old) }
      style.logo = try picture.map {
        try files.store($0, named: "logo", contentType: "application/octet-stream").id
      }
    }
  }

  private func change(
    _ id: Room.ID?, for call: Call,
    _ edit: @escaping @Sendable (inout RoomStyle, FileStore) throws -> Void
  ) async throws -> Stationery {
    let room = try await office.room(id, for: call, as: .staff)
    return try await office.database.write(for: call) { transaction in
      var style = try RoomStyle(of: room.id, in: transaction)
      try edit(&style, transaction.files)
      try transaction.save(style, in: "settings", id: room.id)
      return Self.present(style, of: room)
    }
  }

  @Sendable private func present(_ transaction: Transaction) throws -> SharingSettings {
    let site = try office.site(in: transaction)
    let failing = try transaction.count(
      "jobs WHERE subject IS NOT NULL AND status IN ('retrying', 'failed')")
    let warnings = [
      site.mailWarning,
      NetworkAddress.isLoopback(host: site.host)
        ? "Links lead to \(site.address), which only this machine can open." : nil,
      failing > 0
        ? "\(counted(failing, "delivery", plural: "deliveries")) could not be made." : nil,
    ]
    return SharingSettings(
      publicAddress: site.address, mailServer: site.server?.url,
      mailUsername: site.server?.username, hasMailPassword: site.server?.password != nil,
      mailFrom: site.mailFrom, mailAllowsPlain: site.server?.allowsPlain ?? false,
      disabledChannels: site.stored.disabledChannels ?? [],
      texts: MailText.Kind.known.filter(\.isForAccounts).map(site.stored.texts.text),
      warnings: warnings.compactMap(\.self))
  }

  private static func present(_ style: RoomStyle, of room: Room) -> Stationery {
    Stationery(
      room: room.id, paper: style.paper(in: room), hasLogo: style.logo != nil,
      replyTo: style.replyTo,
      dueSoonHours: Int(style.dueSoon / .hours(1)),
      texts: MailText.Kind.known.filter { !$0.isForAccounts }.map(style.texts.text))
  }
}
