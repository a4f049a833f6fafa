import GearbusServiceHost

extension Command {
  static let drawAdd = Command(
    "draw add", ["NAME", "MODEL..."], summary: "Announce a draw for a scarce period",
    details:
      "Until it is confirmed, the models cannot be booked for that period.\n\(Values.timeHelp)",
    options: [
      Option("from", "TIME", help: "the start of the period (required)"),
      Option("to", "TIME", help: "its end (required)"),
      Option("opens", "TIME", help: "from when wishes are taken (default: now)"),
      Option("closes", "TIME", help: "until when (required)"),
      Option("most-wishes", "N", help: "for one person (default: 5)"),
      Option("seed", "TEXT", help: "which settles the order (default: a random one)"), .room, .json,
    ],
    example:
      "gear draw add \"Finals week\" \"Cinema camera\" --from 2031-05-05T09:00 --to +7d --closes 2031-04-25T17:00"
  ) { invocation in
    for option in ["from", "to", "closes"] { _ = try invocation.require(option) }
    let session = try await Session(invocation)
    let room = try await session.room(invocation)
    guard case (let from?, .at(let to)?) = try invocation.period(in: room),
      let closes = try invocation.moment("closes", in: room)
    else { throw UsageError("--to must be a time, since a draw's period has an end.") }
    let models = try await session.models()
    let draw = try await session.client.call(
      CreateDraw(
        name: invocation.operands[0], from: from, to: to,
        models: invocation.operands.dropFirst().map { try Session.model($0, among: models).id },
        opensAt: invocation.moment("opens", in: room).map { RoomTime($0) },
        closesAt: RoomTime(closes),
        mostWishes: invocation.number("most-wishes", in: 1...10), seed: invocation["seed"]))
    try invocation.show(draw) { draw.text(naming: models) }
  }

  static let drawList = Command(
    "draw list", summary: "List draws",
    options: [Option("all", help: "also those that are over or called off"), .room, .json],
    example: "gear draw list"
  ) { invocation in
    let request = ListDraws(over: invocation.has("all") ? nil : false)
    let draws = try await Session(invocation).client.items(request).all()
    try invocation.show(draws) { Draw.table(draws) }
  }

  static let drawShow = onDraw(
    "draw show", summary: "Show a draw with its entries, and what became of them",
    details: "A member sees only their own entry.",
    options: [Option("person", "PERSON", help: "only their entry")]
  ) { draw, session, invocation in
    struct Shown: Encodable {
      var draw: Draw
      var entries: [DrawEntry]
    }
    let entries = try await session.client.items(
      ListDrawEntries(draw: draw.id, person: session.personID(invocation), limit: Limits.pageItems)
    ).all()
    let parts =
      try await [draw.text(naming: session.models())] + texts(of: entries, in: draw, session)
    try invocation.show(Shown(draw: draw, entries: entries)) { parts.joined(separator: "\n\n") }
  }

  static let drawEnter = onDraw(
    "draw enter", ["PERSON"], summary: "Give or replace somebody's wishes in a draw",
    details: Values.wishHelp,
    options: [
      Option("wish", "WISH", help: "all their wishes, the most wanted first", repeats: true),
      Option("withdraw", help: "take the entry back"),
    ], example: "S1001 --wish \"Cinema camera @ 2031-05-05T10:00 +2d | Mirrorless camera\""
  ) { draw, session, invocation in
    try invocation.requireOne(of: "wish", "withdraw")
    let room = try await session.room(draw.room.description)
    let entry = try await session.client.call(
      EnterDraw(
        draw: draw.id, person: session.person(invocation.operands[1]).id,
        wishes: invocation.wishes(in: draw, among: session.models(), of: room)))
    try invocation.show(entry) {
      entry.wishes.isEmpty ? "\(entry.personName) is not in \(draw.name)." : entry.text(in: room)
    }
  }

  static let drawClose = onDraw(
    "draw close", summary: "Stop taking wishes now, and publish the seed"
  ) {
    draw, session, invocation in
    try NameMatch.requireWhole(invocation.operands[0], among: Session.names(of: draw))
    let closed = try await session.client.call(CloseDraw(id: draw.id))
    let models = try await session.models()
    try invocation.show(closed) { closed.text(naming: models) }
  }

  static let drawCancel = onDraw("draw cancel", summary: "Call a draw off") {
    draw, session, invocation in
    try NameMatch.requireWhole(invocation.operands[0], among: Session.names(of: draw))
    try invocation.show(await session.client.call(CancelDraw(id: draw.id))) {
      "\(draw.name) is called off, and its gear can be booked as usual."
    }
  }

  static func texts(of entries: [DrawEntry], in draw: Draw, _ session: Session) async throws
    -> [String]
  {
    let room = try await session.room(draw.room.description)
    let numbers = try await session.numbers(
      of: entries.flatMap { $0.outcomes ?? [] }.compactMap(\.booking))
    return entries.map { $0.text(in: room, numbers: numbers) }
  }

  /// A command whose first operand is a draw's name.
  static func onDraw(
    _ name: String, _ more: [String] = [], summary: String, details: String = "",
    options: [Option] = [], example: String = "",
    _ act: @escaping @Sendable (Draw, Session, Invocation) async throws -> Void
  ) -> Command {
    Command(
      name, ["DRAW"] + more, summary: summary, details: details, options: options + [.room, .json],
      example: "gear \(name) \"Finals week\" \(example)".trimmed
    ) { invocation in
      let session = try await Session(invocation)
      try await act(session.draw(invocation.operands[0]), session, invocation)
    }
  }
}
