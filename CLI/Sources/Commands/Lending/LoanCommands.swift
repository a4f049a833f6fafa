import GearbusServiceHost

extension Option {
  fileprivate static let preview = Option(
    "preview", help: "only show the total and the problems, before anybody signs")
}

extension Command {
  static let checkOut = Command(
    "checkout", ["BOOKING", "[TAG...]"], summary: "Hand gear over against a signature",
    details:
      "A kit's case takes along the units that are packed in it. Counted stock on the booking goes\nout too, unless --stock counts it. What is not collected stays held.",
    options: Option.signing + [
      .stock, Option("prepped", help: "hand over every unit that is prepped, without naming it"),
      Option("add", help: "add what is not on the booking, if it fits"),
      Option(
        "instead", "TAG=MODEL", help: "lend this unit in place of a booked model", repeats: true),
      Option("by", "MATE", help: "the crew mate who collects and signs"), .at, .preview, .override,
      .offline, .room, .json,
    ],
    example: "gear checkout 12 CAM-001 CAM-002 --signature signature.json"
  ) { invocation in
    let session = try await Session(invocation)
    let booking = try await session.booking(invocation.operands[0])
    let substitutes = try invocation.all("instead").map { text in
      let (tag, name) = try Values.pair(text, option: "instead", like: "CAM-101=Cinema camera")
      return Substitute(tag: tag, insteadOf: try booking.model(named: name))
    }
    let prepped =
      invocation.has("prepped")
      ? booking.lines.flatMap(\.pieces).filter { $0.stage == .prepped }.compactMap(\.tag) : []
    var tags = Array(invocation.operands.dropFirst())
    for tag in prepped + substitutes.map(\.tag) where !tags.map(\.matchKey).contains(tag.matchKey) {
      tags.append(tag)
    }
    let mate = try invocation["by"].map {
      try NameMatch.pick("crew mate on this booking", $0, from: booking.crew ?? []) {
        [$0.name, $0.account.description]
      }
    }
    let request = try await CheckOut(
      id: booking.id, tags: tags, stock: session.counts(invocation.list("stock")),
      signature: invocation.signature(), collectedBy: mate?.account, add: invocation.has("add"),
      substitutes: substitutes, at: session.earlierTime(invocation),
      override: invocation["override"])
    do {
      try await handOver(request, session, invocation)
    } catch var error as ServiceError {
      guard let tag = error.details["unbooked"]?.string else { throw error }
      error.message +=
        "\nUse --instead \"\(tag)=MODEL\" to lend it in place of a booked model, or --add to lend it as well."
      throw error
    }
  }

  static let lend = Command(
    "lend", ["PERSON", "[TAG...]"], summary: "Lend gear now, without a booking first",
    details: "\(Values.personHelp)\n\(Values.timeHelp)",
    options: [
      Option("to", "TIME", help: "when it is due, or `open` for custody without an end (required)")
    ] + Option.signing + [.stock, .at, .preview, .override, .offline, .room, .json],
    example: "gear lend S1001 CAM-001 --to +4h --signature signature.json"
  ) { invocation in
    _ = try invocation.require("to")
    let signature = try invocation.signature()
    let session = try await Session(invocation)
    let request = try await WalkUp(
      person: session.person(invocation.operands[0]).id, to: session.dueTime(invocation),
      tags: Array(invocation.operands.dropFirst()), stock: session.counts(invocation.list("stock")),
      signature: signature, at: session.earlierTime(invocation), override: invocation["override"])
    try await handOver(request, session, invocation)
  }

  static let pass = Command(
    "pass", ["BOOKING", "PERSON"], summary: "Pass a loan on to another borrower, who signs for it",
    details: "The old loan ends now. The new one is due at the same time.\n\(Values.personHelp)",
    options: Option.signing + [.preview, .override, .offline, .room, .json],
    example: "gear pass 12 S1002 --signature signature.json"
  ) { invocation in
    let session = try await Session(invocation)
    let request = try await PassLoan(
      id: session.booking(invocation.operands[0]).id,
      person: session.person(invocation.operands[1]).id,
      signature: invocation.signature(), override: invocation["override"])
    try await handOver(request, session, invocation)
  }

  private static func handOver<Request: QueueableRequest>(
    _ request: Request, _ session: Session, _ invocation: Invocation
  ) async throws
  where Request.Reply == Booking {
    guard invocation.has("preview") else {
      return try show(await session.client.call(request), invocation)
    }
    let preview = try await session.client.call(PreviewCheckOut(fieldsOf: request))
    try invocation.show(preview) { preview.text }
    guard preview.problems.isEmpty else { throw ServiceError(.conflict, "It would be refused.") }
  }
}

extension Booking {
  /// The model on it that somebody means by a name or a part of one.
  func model(named text: String, among models: [GearModel.ID]? = nil) throws -> GearModel.ID {
    let names = Dictionary(lines.compactMap { line in line.model.map { ($0, line.name) } }) { $1 }
    return try NameMatch.pick("model on this booking", text, from: models ?? names.keys.sorted()) {
      [names[$0] ?? "", $0.description]
    }
  }
}
