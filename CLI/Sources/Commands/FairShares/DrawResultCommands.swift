import GearbusServiceHost

extension Command {
  /// A large draw tries thousands of bookings.
  private static let drawing = CallOptions(timeout: .minutes(2))

  static let drawPreview = onDraw(
    "draw preview", summary: "Show what a closed draw would give, and change nothing"
  ) { draw, session, invocation in
    let result = try await session.client.call(PreviewDraw(id: draw.id), options: drawing)
    let text = try await text(of: result, session)
    let advice = "\nTo book exactly this: gear draw confirm \(draw.id) --digest \(result.digest)"
    try invocation.show(result) { text + (result.draw.status == .confirmed ? "" : advice) }
  }

  static let drawAdjust = onDraw(
    "draw adjust", ["PERSON", "WISH"], summary: "Put one wish of a closed draw first, or refuse it",
    details: "WISH is its rank, from 1. The borrower sees the reason once the draw is confirmed.",
    options: [
      Option("first", "REASON", help: "try it before anybody's turn"),
      Option("refuse", "REASON", help: "do not grant it, nor put it on the waiting list"),
      Option("undo", help: "leave it to the draw again"),
    ], example: "S1001 1 --first \"Thesis film\""
  ) { draw, session, invocation in
    try invocation.requireOne(of: "first", "refuse", "undo")
    guard let rank = Int(invocation.operands[2]), (1...draw.mostWishes).contains(rank) else {
      throw UsageError(
        "WISH must be a number from 1 to \(draw.mostWishes), not \(invocation.operands[2].quoted).")
    }
    let entry = try await session.client.call(
      AdjustDraw(
        id: draw.id, person: session.person(invocation.operands[1]).id, wish: rank - 1,
        kind: invocation.has("first") ? .first : invocation.has("refuse") ? .refused : nil,
        reason: invocation["first"] ?? invocation["refuse"]))
    let room = try await session.room(draw.room.description)
    try invocation.show(entry) { entry.text(in: room) }
  }

  static let drawConfirm = onDraw(
    "draw confirm", summary: "Make a closed draw's bookings",
    details:
      "At a terminal it shows the result and asks first. It is refused if the result has changed since.",
    options: [
      Option("digest", "DIGEST", help: "that of an earlier preview, in place of the question")
    ]
  ) { draw, session, invocation in
    try NameMatch.requireWhole(invocation.operands[0], among: Session.names(of: draw))
    let terminal = invocation.terminal
    var digest = invocation["digest"]
    let asks = digest == nil && terminal.isInteractive && draw.status != .confirmed
    if digest == nil {
      let preview = try await session.client.call(PreviewDraw(id: draw.id), options: drawing)
      digest = preview.digest
      if asks {
        terminal.warn(try await text(of: preview, session))
        guard terminal.ask("Make these bookings? [y/N] ")?.lowercased().hasPrefix("y") == true
        else {
          throw UsageError("Nothing was booked.")
        }
      }
    }
    let result = try await session.client.call(
      ConfirmDraw(id: draw.id, digest: digest), options: drawing)
    let text = try await asks ? result.summary : text(of: result, session)
    try invocation.show(result) { text }
  }

  private static func text(of result: DrawResult, _ session: Session) async throws -> String {
    try await
      (texts(of: result.entries, in: result.draw, session)
      + (result.warnings ?? []).map { "Note: \($0)" } + [result.summary])
      .joined(separator: "\n\n")
  }
}
