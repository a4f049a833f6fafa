import GearbusServiceHost

extension Command {
  static let modelFollow = Command(
    "model follow", ["KIT"], summary: "Give a kit's coming bookings the parts that it holds now",
    options: [.override, .room], example: "gear model follow \"Interview kit\""
  ) { invocation in
    let session = try await Session(invocation)
    let kit = try await session.model(invocation.operands[0])
    let ids =
      try await session.client.call(ListModels(id: kit.id, include: ["outdatedBookings"]))
      .items.first?.included?.outdatedBookings ?? []
    guard !ids.isEmpty else {
      return try invocation.terminal.print(
        "No coming booking has other parts than \(kit.name) holds.")
    }
    try await updateKits(of: bookings(ids, of: kit, session), session, invocation)
  }

  /// Asks whether coming bookings follow a kit's new contents, unless the command line says. With
  /// nobody to ask, they keep their parts.
  static func offerNewContents(
    of kit: GearModel, to ids: [Booking.ID], _ session: Session, _ invocation: Invocation
  ) async throws {
    let bookings = try await bookings(ids, of: kit, session)
    let terminal = invocation.terminal
    var follows = try invocation.yesOrNo("bookings-follow")
    if follows != true {
      terminal.warn(
        "\(kit.name) is on \(counted(bookings.count, "coming booking")) with its old parts:\n\(Booking.table(bookings, empty: ""))"
      )
    }
    if follows == nil, terminal.isInteractive {
      follows = terminal.ask("Give them the new parts? [y/N] ")?.lowercased().hasPrefix("y")
    }
    guard follows == true else {
      return terminal.warn(
        "They keep those parts. `gear model follow \(kit.name.quoted)` gives them the new ones.")
    }
    try await updateKits(of: bookings, session, invocation)
  }

  private static func bookings(_ ids: [Booking.ID], of kit: GearModel, _ session: Session)
    async throws -> [Booking]
  {
    try await session.client.items(ListBookings(room: kit.room, ids: ids, sort: "from")).all()
  }

  /// Goes on past a refusal.
  private static func updateKits(
    of bookings: [Booking], _ session: Session, _ invocation: Invocation
  ) async throws {
    var refused = 0
    for booking in bookings {
      do {
        let changed = try await session.client.call(
          ChangeBooking(id: booking.id, updateKits: true, override: invocation["override"]))
        let total =
          changed.total == booking.total
          ? "" : ", and now costs \(changed.currency.format(changed.total))"
        invocation.terminal.warn("Booking \(booking.number) has the new parts\(total).")
      } catch let error as ServiceError where error.status == .conflict {
        refused += 1
        invocation.terminal.warn("Booking \(booking.number) keeps its old parts. \(error.message)")
      }
    }
    guard refused == 0 else {
      throw ServiceError(.conflict, "\(counted(refused, "booking")) could not follow the kit.")
    }
  }
}
