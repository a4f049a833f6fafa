import GearbusServiceHost

extension Command {
  private static let which = Option("number", "N", help: "which stock-take (default: the latest)")

  static let stockTakeStart = Command(
    "stocktake start", summary: "Start a stock-take",
    options: [
      Option("location", "PLACE", help: "only what belongs in this place can be missing"),
      Option("category", "NAME", help: "only this category can be missing"), .room, .json,
    ],
    example: "gear stocktake start --location 'Shelf A'"
  ) { invocation in
    let take = try await Session(invocation).client.call(
      StartStockTake(location: invocation["location"], category: invocation["category"]))
    try invocation.show(take) {
      "Stock-take \(take.number) has started. Scan with `gear stocktake scan`."
    }
  }

  static let stockTakeScan = Command(
    "stocktake scan", ["[TAG...]"], summary: "Scan what is on the shelves",
    details:
      "Without a TAG or --count it reads a tag a line, as a scanner types them, until the input ends.",
    options: [
      Option("location", "PLACE", help: "where these are"),
      Option(
        "count", "ITEM", help: "counted stock on the shelf, such as \"12x Cable\"", repeats: true),
      which, .room, .json,
    ],
    example: "gear stocktake scan --location 'Shelf A'"
  ) { invocation in
    var session = try await Session(invocation)
    var request = try await ScanStockTake(
      id: stockTake(invocation, session).id, tags: invocation.operands,
      stock: session.counts(invocation.list("count")), location: invocation["location"])
    func send() async throws {
      try await session.renewSignIn()
      let reply = try await session.client.call(request)
      try invocation.show(reply) {
        (reply.findings.map { "\($0.kind): \(words(for: $0))" } + [
          "\(reply.stockTake.scanned) scanned."
        ]).joined(separator: "\n")
      }
    }
    guard invocation.operands.isEmpty, request.stock == nil else { return try await send() }
    while let line = invocation.terminal.readLine() {
      request.tags = [line.trimmed]
      if !line.trimmed.isEmpty { try await send() }
    }
  }

  static let stockTakeShow = Command(
    "stocktake show", summary: "List what is missing or misplaced", options: [which, .room, .json],
    example: "gear stocktake show"
  ) { invocation in
    let session = try await Session(invocation)
    try await showFindings(of: stockTake(invocation, session), invocation, session)
  }

  static let stockTakeFinish = Command(
    "stocktake finish", summary: "End a stock-take, and keep its findings",
    options: [
      Option(
        "correct", help: "move misplaced units to where they were seen, and take over the counts"),
      which, .room, .json,
    ],
    example: "gear stocktake finish --correct"
  ) { invocation in
    let session = try await Session(invocation)
    let request = FinishStockTake(
      id: try await stockTake(invocation, session).id, correct: invocation.has("correct"))
    try await showFindings(of: session.client.call(request), invocation, session)
  }

  private static func stockTake(_ invocation: Invocation, _ session: Session) async throws
    -> StockTake
  {
    let number = try invocation.number("number", in: 1...Int.max)
    guard
      let take = try await session.client.items(ListStockTakes()).first(where: {
        $0.number == number ?? $0.number
      })
    else {
      throw ServiceError(
        .notFound, "There is no such stock-take. `gear stocktake start` starts one.")
    }
    return take
  }

  private static func showFindings(of take: StockTake, _ invocation: Invocation, _ session: Session)
    async throws
  {
    let findings = try await session.client.items(
      ListStockFindings(id: take.id, limit: Limits.pageItems)
    ).all()
    try invocation.show(findings) {
      "Stock-take \(take.number), \(take.finished == nil ? "open" : "finished"): \(take.scanned) scanned.\n"
        + Table.render(
          findings, empty: "Everything is where it should be.", .text("FINDING") { $0.kind.name },
          .text("TAG") { $0.tag },
          .text("MODEL") { $0.modelName }, .text("EXPECTED") { $0.expected },
          .text("FOUND") { $0.found })
    }
  }

  private static func words(for finding: StockTake.Finding) -> String {
    [
      finding.tag, finding.modelName, finding.expected.map { "expected \($0)" },
      finding.found.map { "found \($0)" },
    ]
    .compactMap(\.self).joined(separator: ", ")
  }
}
