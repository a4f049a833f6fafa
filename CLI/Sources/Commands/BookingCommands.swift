import GearbusServiceHost

extension Command {
  private static let periodOptions = [
    Option("from", "TIME", help: "the start (default: now)"),
    Option("to", "TIME", help: "the end, or `open` for none (required)"), .room, .json,
  ]

  static let available = Command(
    "available", ["[MODEL]"], summary: "Show how many of each model are free for a period",
    details: Values.timeHelp,
    options: periodOptions, example: "gear available --from 2031-03-08T10:00 --to +3d"
  ) { arguments in
    let (session, from, to) = try await period(arguments)
    var request = GetAvailability(from: from, to: to)
    if let name = arguments.operands.first {
      request.model = try Session.model(name, among: await session.models()).id
    }
    let models = try await session.client.call(request).models
    try Terminal.show(models, arguments) {
      Table.render(
        models, empty: "The room has no gear yet.", .text("MODEL") { $0.name },
        .number("FREE") { $0.free }, .number("OF") { $0.total })
    }
  }

  static let book = Command(
    "book", ["PERSON", "ITEM..."], summary: "Book gear by model and quantity",
    details:
      "PERSON is a borrower's name, a part of it, or their e-mail address.\n\(Values.itemHelp)\n\(Values.timeHelp)",
    options: periodOptions,
    example:
      "gear book \"Sample Student\" \"2x Cinema camera\" Tripod --from 2031-03-08T10:00 --to +3d"
  ) { arguments in
    let (session, from, to) = try await period(arguments)
    let request = try await CreateBooking(
      person: session.person(arguments.operands[0]).id, from: from, to: to,
      lines: Values.lines(arguments.operands.dropFirst(), session: session))
    try show(await session.client.call(request), arguments)
  }

  static let bookingList = Command(
    "booking list", summary: "List bookings",
    options: [
      Option(
        "status", "STATUS",
        help: "only requested, confirmed, declined, out, returned or cancelled ones"),
      Option("person", "PERSON", help: "only this borrower's"), .room, .json,
    ],
    example: "gear booking list --status out"
  ) { arguments in
    var request = ListBookings(status: try arguments.choice("status"), limit: 200)
    let session = try await Session(arguments)
    if let name = arguments["person"] { request.person = try await session.person(name).id }
    let bookings = try await session.client.items(request).all()
    try Terminal.show(bookings, arguments) {
      Table.render(
        bookings, empty: "No bookings. `gear book` makes one.", .number("NO.") { $0.number },
        .text("STATUS") { $0.statusText },
        .text("PERSON") { $0.personName }, .text("FROM") { $0.from.dayAndMinute },
        .text("TO") { $0.endText },
        .number("PIECES") { $0.lines.reduce(0) { $0 + $1.quantity } },
        .number("TOTAL") { $0.amountText($0.total) })
    }
  }

  static let bookingChange = Command(
    "booking change", ["BOOKING", "[ITEM...]"],
    summary: "Move or extend a booking, or replace its lines",
    details:
      "With any ITEM, the items replace all of the booking's lines.\n\(Values.itemHelp)\n\(Values.timeHelp)",
    options: [
      Option("from", "TIME", help: "a new start"),
      Option("to", "TIME", help: "a new end, or `open` for none"), .room, .json,
    ],
    example: "gear booking change 12 --to 2031-03-14T10:00"
  ) { arguments in
    let items = arguments.operands.dropFirst()
    guard arguments.has("from") || arguments.has("to") || !items.isEmpty else {
      throw UsageError("Give --from, --to or the new items.")
    }
    let session = try await Session(arguments)
    let booking = try await session.booking(arguments.operands[0])
    let (from, to) = try Values.period(
      arguments, start: booking.from, in: await session.room(arguments))
    let lines = items.isEmpty ? nil : try await Values.lines(items, session: session)
    try show(
      await session.client.call(
        ChangeBooking(id: booking.id, from: from, to: to, lines: lines, version: booking.version)),
      arguments)
  }

  static let bookingShow = onBooking("show", summary: "Show a booking, by its number") {
    booking, _ in booking
  }
  static let bookingConfirm = onBooking("confirm", summary: "Accept a member's request") {
    try await $1.call(ConfirmBooking(id: $0.id))
  }
  static let bookingDecline = onBooking("decline", summary: "Turn a member's request down") {
    try await $1.call(DeclineBooking(id: $0.id))
  }
  static let bookingCancel = onBooking(
    "cancel", summary: "Cancel a booking that has not been collected"
  ) { try await $1.call(CancelBooking(id: $0.id)) }

  static func show(_ booking: Booking, _ arguments: Arguments) throws {
    try Terminal.show(booking, arguments) { booking.card }
  }

  private static func onBooking(
    _ verb: String, summary: String,
    _ act: @escaping @Sendable (Booking, any InventoryService) async throws -> Booking
  ) -> Command {
    Command(
      "booking \(verb)", ["BOOKING"], summary: summary, options: [.room, .json],
      example: "gear booking \(verb) 12"
    ) { arguments in
      let session = try await Session(arguments)
      try show(await act(session.booking(arguments.operands[0]), session.client), arguments)
    }
  }

  private static func period(_ arguments: Arguments) async throws -> (
    Session, from: RoomTime, to: PeriodEnd
  ) {
    _ = try arguments.require("to")
    let (session, start) = (try await Session(arguments), Values.thisMinute)
    let (from, to) = try Values.period(arguments, start: start, in: await session.room(arguments))
    return (session, from ?? RoomTime(start), to ?? .open)
  }
}
