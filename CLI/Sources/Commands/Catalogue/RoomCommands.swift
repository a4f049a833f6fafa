import GearbusServiceHost

extension Command {
  static let roomShow = Command(
    "room show", summary: "Show the room's settings", options: [.room, .json],
    example: "gear room show"
  ) { arguments in
    try show(await Session(arguments).room(arguments), arguments)
  }

  static let roomAdd = Command(
    "room add", ["NAME"], summary: "Add another room, which --room then chooses", options: [.json],
    example: "gear room add \"Sound store\""
  ) { arguments in
    try show(
      await Session(arguments).client.call(CreateRoom(name: arguments.operands[0])), arguments)
  }

  static let roomSet = Command(
    "room set", summary: "Change the room's settings and rules", details: Changes.help,
    options: [
      Option("name", "NAME", help: "as agreements show it"),
      Option("time-zone", "ZONE", help: "such as America/New_York"),
      Option("currency", "CODE", help: "such as EUR; set it before you enter prices"),
      Option("terms", "FILE", help: "a UTF-8 text file with what borrowers sign"),
      Option("signatures", "yes|no", help: "whether a hand-over needs one"),
      Option(
        "hours", "DAYS=FROM-TO",
        help: "all opening hours, such as mon-fri=09:00-17:00; none for always", repeats: true),
      Option("close", "DAY", help: "add a closed day", repeats: true),
      Option("reopen", "DAY", help: "remove a closed day", repeats: true),
      Option("buffer-minutes", "N", help: "the turnaround between two loans"),
      Option("notice-minutes", "N", help: "how long before its start a booking must be made"),
      Option("longest-loan-hours", "N", help: "the longest loan"),
      Option("horizon-days", "N", help: "how far ahead a booking may start"),
      Option("bookings-per-person", "N", help: "the most open bookings"),
      Option("pieces-per-person", "N", help: "the most pieces at one time"),
      Option("auto-confirm", "yes|no", help: "confirm members' bookings without staff"),
      Option("blocks-overdue", "yes|no", help: "refuse more to somebody who has overdue gear"),
      Option("request-hours", "N", help: "how long a request holds its gear"),
      Option(
        "no-show-minutes", "N", help: "cancel what is not collected by this long after its start"),
      Option("grace-minutes", "N", help: "how long late gear blocks only an immediate pick-up"),
      Option("late-days", "N", help: "how far ahead late gear counts as out after that"),
      Option("tax-percent", "N", help: "for new bookings"),
      Option("deposit-cap", "AMOUNT", help: "the largest deposit for one booking"),
      Option("late-fee-percent", "N", help: "of the day rate, for each late day"), .room, .json,
    ],
    example:
      "gear room set --time-zone America/New_York --hours mon-fri=09:00-17:00 --buffer-minutes 30"
  ) { arguments in
    let currency = try arguments["currency"].map { code in
      guard let currency = try? Currency(parsing: code) else {
        throw UsageError("--currency must be a three-letter code such as EUR, not \(code.quoted).")
      }
      return currency
    }
    let terms = try arguments["terms"].map { path in
      guard let text = String(validating: try Terminal.input(path), as: UTF8.self) else {
        throw ServiceError(.invalid, "\(path) is not UTF-8 text. Save it as plain text in UTF-8.")
      }
      return String(text.trimmingPrefix("\u{FEFF}").map { $0.isNewline ? "\n" : $0 }).trimmed
    }
    let closed = try arguments.all("close").map { try Values.day($0, named: "--close") }
    let reopened = try arguments.all("reopen").map { try Values.day($0, named: "--reopen") }
    let session = try await Session(arguments)
    let room = try await session.room(arguments)
    let read = Changes(arguments, currency: currency ?? room.currency)
    let request = try UpdateRoom(
      name: arguments["name"], timeZone: arguments["time-zone"], currency: currency, terms: terms,
      signatures: arguments.yesOrNo("signatures"),
      openingHours: arguments.list("hours")?.flatMap(Values.openingSpans),
      closedDays: (room.closedDays + closed).filter { !reopened.contains($0) },
      bufferMinutes: arguments.number("buffer-minutes", in: 0...1_000_000),
      noticeMinutes: arguments.number("notice-minutes", in: 0...1_000_000),
      longestLoanHours: read.number("longest-loan-hours"), horizonDays: read.number("horizon-days"),
      bookingsPerPerson: read.number("bookings-per-person"),
      piecesPerPerson: read.number("pieces-per-person"),
      autoConfirm: arguments.yesOrNo("auto-confirm"),
      blocksOverdue: arguments.yesOrNo("blocks-overdue"),
      requestHours: arguments.number("request-hours", in: 1...100_000),
      noShowMinutes: read.number("no-show-minutes"),
      graceMinutes: arguments.number("grace-minutes", in: 0...1_000_000),
      lateDays: arguments.number("late-days", in: 0...3650),
      taxPercent: arguments.number("tax-percent", in: 0.0...100),
      depositCap: read.amount("deposit-cap"),
      lateFeePercent: arguments.number("late-fee-percent", in: 0.0...1000), clear: read.clear,
      version: room.version)
    try show(await session.client.call(request), arguments)
  }

  static let groupList = Command(
    "group list", summary: "List categories, renter types and price classes",
    options: [.room, .json], example: "gear group list"
  ) { arguments in
    let groups = try await Session(arguments).client.items(ListGroups(limit: Limits.pageItems))
      .all()
    try Terminal.show(groups, arguments) {
      Table.render(
        groups.sorted { $0.kind.name < $1.kind.name }, .text("KIND") { $0.kind.name },
        .text("NAME") { $0.name })
    }
  }

  static let groupAdd = onGroup(
    "add", summary: "Add a category, renter type or price class", example: "price-class Alumni"
  ) { kind, names, session in
    try await session.client.call(CreateGroup(kind: kind, name: names[0]))
  }

  static let groupRename = onGroup(
    "rename", ["NEW-NAME"], summary: "Rename one, wherever it is used",
    example: "renter-type public visitor"
  ) { kind, names, session in
    try await session.client.call(UpdateGroup(id: session.group(kind, names[0]).id, name: names[1]))
  }

  static let groupDelete = onGroup(
    "delete", summary: "Delete one that nothing is in", example: "renter-type youth"
  ) { kind, names, session in
    try await session.client.call(DeleteGroup(id: session.group(kind, names[0]).id))
  }

  private static func onGroup(
    _ verb: String, _ more: [String] = [], summary: String, example: String,
    _ act: @escaping @Sendable (RoomGroup.Kind, [String], Session) async throws -> Void
  ) -> Command {
    let kinds = "KIND is category, renter-type or price-class."
    return Command(
      "group \(verb)", ["KIND", "NAME"] + more, summary: summary, details: kinds, options: [.room],
      example: "gear group \(verb) \(example)"
    ) { arguments in
      guard let kind = RoomGroup.Kind.known.first(where: { $0.name == arguments.operands[0] })
      else { throw UsageError(kinds) }
      try await act(kind, Array(arguments.operands.dropFirst()), Session(arguments))
      Terminal.print("Done.")
    }
  }

  private static func show(_ room: Room, _ arguments: Arguments) throws {
    func unless<Value: Numeric>(zero value: Value?, _ unit: String) -> String? {
      value == 0 ? nil : value.map { "\($0)\(unit)" }
    }
    let hours = Weekday.known.compactMap { day in
      room.openingHours.filter { $0.day == day }.map { "\($0.from)-\($0.to)" }.joined(
        separator: " "
      ).nonEmpty.map { "\(day.name.prefix(3)) \($0)" }
    }
    let facts: KeyValuePairs<String, String?> = [
      "Time zone": room.timeZone, "Currency": room.currency.description,
      "Open": hours.joined(separator: ", ").nonEmpty ?? "always",
      "Closed on": room.closedDays.map(\.description).joined(separator: ", ").nonEmpty,
      "Signatures": room.signatures ? nil : "off",
      "Turnaround": unless(zero: room.bufferMinutes, " minutes"),
      "Notice": unless(zero: room.noticeMinutes, " minutes"),
      "Longest loan": unless(zero: room.longestLoanHours, " hours"),
      "Horizon": unless(zero: room.horizonDays, " days"),
      "Bookings a person": unless(zero: room.bookingsPerPerson, ""),
      "Pieces a person": unless(zero: room.piecesPerPerson, ""),
      "Requests": room.autoConfirm
        ? "confirmed at once" : "held for \(counted(room.requestHours, "hour"))",
      "No-shows": room.noShowMinutes.map { "cancelled after \(counted($0, "minute"))" },
      "Late gear":
        "\(counted(room.graceMinutes, "minute")) of grace, then out for \(counted(room.lateDays, "day"))\(room.blocksOverdue ? "; blocks its borrower" : "")",
      "Tax": unless(zero: room.taxPercent, "%"),
      "Deposit cap": room.depositCap.map(room.currency.format),
      "Late fee": unless(zero: room.lateFeePercent, "% of the day rate"),
    ]
    try Terminal.show(room, arguments) { "\(room.name)\n\(Facts.render(facts))\n\n\(room.terms)" }
  }
}
