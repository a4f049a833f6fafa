import GearbusServiceHost

extension Option {
  static let signing = [
    Option(
      "signature", "FILE",
      help:
        "the signature, as `gear smooth` reads it; - for standard input"),
    Option("line", "N", help: "which line to take, if that file has one drawing a line"),
    Option(
      "typed-name", "NAME", help: "in place of a signature, from somebody who cannot draw one"),
    Option("witnessed", help: "in place of a signature: you vouch that they agreed"),
  ]
  static let at = Option(
    "at", "TIME", help: "for staff: when it really happened, such as 08:30, -2h or a whole time")
  static let stock = Option(
    "stock", "ITEM", help: "counted gear, such as \"3x XLR cable\"", repeats: true)
}

extension Command {
  static let prep = onBooking(
    "prep", ["[TAG...]"], summary: "Mark gear as picked and waiting",
    details: "The booking's counted stock is marked too, unless --stock counts it.",
    options: [.stock, .override],
    example: "CAM-001 TRI-001"
  ) { booking, session, invocation in
    try await session.client.call(
      PrepBooking(
        id: booking.id, tags: Array(invocation.operands.dropFirst()),
        stock: session.counts(invocation.list("stock")), override: invocation["override"])
    )
  }

  static let swap = Command(
    "swap", ["TAG", "NEW-TAG"],
    summary: "Put another unit in the place of one that is pinned or out",
    options: [Option("booking", "BOOKING", help: "needed if the unit is not out")] + Option.signing
      + [.override, .room, .json], example: "gear swap CAM-001 CAM-003"
  ) { invocation in
    let session = try await Session(invocation)
    let request = try await SwapUnit(
      booking: session.bookingID(invocation), tag: invocation.operands[0],
      newTag: invocation.operands[1], signature: invocation.signature(),
      override: invocation["override"])
    try show(await session.client.call(request), invocation)
  }

  static let checkIn = onGear(
    "checkin", summary: "Take gear back",
    details:
      "Counted stock comes back with a booking's last tagged unit, unless --stock counts it. A count\nstands, whether it comes before that unit or after it.",
    options: [
      Option("note", "TAG=TEXT", help: "something to know about a unit", repeats: true),
      Option("fault", "TAG=TEXT", help: "a minor fault; it can still be lent", repeats: true),
      Option(
        "broken", "TAG=TEXT", help: "a serious fault, which takes it out of the pool", repeats: true
      ),
    ] + Option.signing + [.at, .offline]
  ) { tags, booking, stock, at, invocation in
    let damage = try [
      ("note", GearUnit.Condition.noted), ("fault", .minorFault), ("broken", .broken),
    ].flatMap { option, condition in
      try invocation.all(option).map {
        try Values.pair($0, option: option, like: "CAM-001=Cracked screen")
      }.map { CheckIn.Damage(tag: $0, condition: condition, note: $1) }
    }
    return CheckIn(
      tags: tags, booking: booking, stock: stock, damage: damage,
      signature: try invocation.signature(), at: at)
  }

  static let shelve = onGear("shelve", summary: "Mark gear that is back as in its place") {
    tags, booking, stock, _, _ in Shelve(tags: tags, booking: booking, stock: stock)
  }

  static let lost = onGear("lost", summary: "Close gear that will not come back, and charge for it")
  { tags, booking, stock, _, _ in
    DeclareLost(tags: tags, booking: booking, stock: stock)
  }

  static let found = onGear("found", summary: "Take lost gear back, and reverse its charge") {
    tags, booking, stock, _, _ in
    DeclareFound(tags: tags, booking: booking, stock: stock)
  }

  static let undo = Command(
    "undo", ["TAG"], summary: "Take back a unit's last scan", options: [.json],
    example: "gear undo CAM-001"
  ) { invocation in
    try show(
      await Session(invocation).client.call(UndoScan(tag: invocation.operands[0])), invocation)
  }

  static let bookingVoid = onBooking(
    "booking void", summary: "Reverse a booking's last hand-over",
    options: [Option("reason", "TEXT", help: "why (required)")],
    example: "--reason \"Wrong booking\""
  ) { try await $1.client.call(VoidCheckOut(id: $0.id, reason: $2.require("reason"))) }

  /// A command on scanned tags, or on all that a booking has at some stage.
  private static func onGear<Request: InventoryRequest>(
    _ name: String, summary: String, details: String = "", options: [Option] = [],
    _ request:
      @escaping @Sendable ([String], Booking.ID?, [StockCount]?, RoomTime?, Invocation) throws ->
      Request
  ) -> Command where Request.Reply == DeskResult {
    Command(
      name, ["[TAG...]"], summary: summary, details: details,
      options: [Option("booking", "BOOKING", help: "alone, means all such gear on it"), .stock]
        + options + [.room, .json], example: "gear \(name) CAM-001 CAM-002"
    ) { invocation in
      guard !invocation.operands.isEmpty || invocation.has("booking") else {
        throw UsageError("Give the tags, or --booking.")
      }
      let session = try await Session(invocation)
      let result = try await session.client.call(
        request(
          invocation.operands, session.bookingID(invocation),
          session.counts(invocation.list("stock")), session.earlierTime(invocation), invocation))
      try invocation.show(result) { result.text }
    }
  }
}
