import GearbusServiceHost

extension Command {
  private static let problemHelp =
    "PROBLEM is an id from `gear problem list`, or the number of a booking that has only one to choose."

  static let problemReport = Command(
    "problem report", ["BOOKING", "TEXT"], summary: "Tell staff of a problem with gear that is out",
    options: [
      Option("tag", "TAG", help: "the unit that it is about"),
      Option("photo", "FILE", help: "a JPEG, PNG, WebP or GIF picture of it"), .room, .json,
    ],
    example: "gear problem report 12 \"The battery door is loose\" --tag CAM-001 --photo door.jpg"
  ) { invocation in
    let photos = try invocation.all("photo").map {
      try invocation.terminal.read($0, limit: AddPhoto.byteLimit)
    }
    let session = try await Session(invocation)
    let request = try await ReportProblem(
      booking: session.booking(invocation.operands[0]).id, tag: invocation["tag"],
      note: invocation.operands[1])
    let report = try await session.client.send(request, attachments: photos).reply
    try invocation.show(report) { table([report]) }
  }

  static let problemList = Command(
    "problem list", ["[BOOKING]"], summary: "List reported problems that are not dealt with",
    options: [Option("all", help: "also those that are, with their answers"), .room, .json],
    example: "gear problem list --all"
  ) { invocation in
    let session = try await Session(invocation)
    var request = ListProblems(settled: invocation.has("all") ? nil : false)
    if let text = invocation.operands.first { request.booking = try await session.booking(text).id }
    let reports = try await session.client.items(request).all()
    try invocation.show(reports) { table(reports) }
  }

  static let problemSettle = Command(
    "problem settle", ["PROBLEM"], summary: "Mark a reported problem as dealt with",
    details: problemHelp,
    options: [Option("answer", "TEXT", help: "which the borrower is sent"), .room, .json],
    example: "gear problem settle 12 --answer \"Bring it in for a swap\""
  ) { invocation in
    let session = try await Session(invocation)
    let id = try await problem(invocation.operands[0], session) { $0.settled == nil }
    let report = try await session.client.call(SettleProblem(id: id, answer: invocation["answer"]))
    try invocation.show(report) { table([report]) }
  }

  static let problemPhoto = Command(
    "problem photo", ["PROBLEM", "FILE"], summary: "Save the picture of a reported problem",
    details: "\(problemHelp)\nA FILE of - is standard output.", options: [.room],
    example: "gear problem photo 12 door.jpg"
  ) { invocation in
    let session = try await Session(invocation)
    let id = try await problem(invocation.operands[0], session) { $0.photo != nil }
    for photo in try await session.client.send(GetProblemPhoto(id: id)).attachments {
      try invocation.terminal.save(photo, to: invocation.operands[1])
    }
  }

  static func table(_ reports: [ProblemReport]) -> String {
    Table.render(
      reports, empty: "No reported problems.", .number("BOOKING") { $0.number },
      .text("PERSON") { $0.personName }, .text("REPORTED") { $0.reportedAt.dayAndMinute },
      .text("TAG") { $0.tag }, .text("PROBLEM") { $0.note },
      .text("PHOTO") { $0.photo == nil ? nil : "yes" },
      .text("DEALT WITH") { $0.settled?.at.dayAndMinute }, .text("ANSWER") { $0.answer },
      .text("ID") { $0.id.description })
  }

  /// Among a booking's reports, those that `suit` the command come first.
  private static func problem(
    _ text: String, _ session: Session, preferring suit: (ProblemReport) -> Bool
  ) async throws -> ProblemReport.ID {
    guard !text.hasPrefix("prb_") else { return ProblemReport.ID(text) }
    let booking = try await session.booking(text)
    let all = try await session.client.items(ListProblems(booking: booking.id)).all()
    let reports = all.contains(where: suit) ? all.filter(suit) : all
    guard let report = reports.first else {
      throw ServiceError(.notFound, "No problem is reported on booking \(booking.number).")
    }
    guard reports.count == 1 else {
      throw ServiceError(
        .invalid, "Booking \(booking.number) has several. Give the id:\n\(table(reports))")
    }
    return report.id
  }
}
