import GearbusServiceHost

extension Command {
  static let repairAdd = Command(
    "repair add", ["TAG"], summary: "Take a unit out of the pool for a time",
    details: Values.timeHelp,
    options: [
      Option("from", "TIME", help: "the start (default: now)"),
      Option("to", "TIME", help: "the end (default: open)"),
      Option("note", "TEXT", help: "what is wrong"), .json,
    ],
    example: "gear repair add CAM-001 --to +7d --note \"Sensor cleaning\""
  ) { invocation in
    let session = try await Session(invocation)
    let unit = try await session.unit(invocation.operands[0])
    let (from, to) = try invocation.period(in: await session.room(unit.room.description))
    let repair = try await session.client.call(
      CreateRepair(tag: unit.tag, from: from, to: to, note: invocation["note"]))
    try invocation.show(repair) { table([repair]) }
    try await warnOfRisks(to: unit.model, session, invocation)
  }

  static let repairEnd = Command(
    "repair end", ["TAG"], summary: "End a unit's repair now, or call off its next",
    example: "gear repair end CAM-001"
  ) { invocation in
    let session = try await Session(invocation)
    let unit = try await session.unit(invocation.operands[0])
    guard
      let repair = try await session.client.call(ListRepairs(unit: unit.id, over: false)).items
        .first
    else {
      throw ServiceError(.notFound, "\(unit.tag) is not in repair, and none is planned.")
    }
    let now = invocation.context.now()
    if repair.from < now {
      try await session.client.call(
        UpdateRepair(id: repair.id, to: .at(RoomTime(now)), version: repair.version))
    } else {
      try await session.client.call(DeleteRepair(id: repair.id))
    }
    try invocation.terminal.print(
      "\(unit.tag) is no longer in repair from \(repair.from.dayAndMinute).")
  }

  static let repairList = Command(
    "repair list", summary: "List repairs that are not over", options: [.room, .json],
    example: "gear repair list"
  ) { invocation in
    let repairs = try await Session(invocation).client.items(ListRepairs(over: false)).all()
    try invocation.show(repairs) { table(repairs) }
  }

  private static func table(_ repairs: [Repair]) -> String {
    Table.render(
      repairs, empty: "Nothing is in repair.", .text("TAG") { $0.tag },
      .text("FROM") { $0.from.dayAndMinute }, .text("TO") { $0.to?.dayAndMinute ?? "open-ended" },
      .text("NOTE") { $0.note })
  }
}
