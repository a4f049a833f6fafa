import GearbusServiceHost

extension Option {
  static let offline = Option(
    "offline", help: "use the copy from `gear sync`, and queue what is done")
}

extension Command {
  static let sync = Command(
    "sync", summary: "Send what was done offline, and refresh the offline copy",
    details: """
      The copy has the catalogue, people and open bookings. With it, the desk's commands take --offline.
      Each step is sent once, with its author and the time when it happened. What the room refuses stays
      in `gear queue list` until it is settled, and the exit status is then that of a conflict.
      """,
    options: [
      Option("watch", help: "go on syncing whenever the room changes or comes back"), .json,
    ],
    example: "gear sync"
  ) { invocation in
    let desk = try await Session(invocation).offlineDesk
    guard invocation.has("watch") else { return try show(await desk.sync(), invocation) }
    for try await report in reports(of: desk) where report.sent > 0 {
      try invocation.show(report) { text(of: report) }
    }
  }

  static let queueList = Command(
    "queue list", summary: "List steps that wait to be sent or settled", options: [.json],
    example: "gear queue list"
  ) { invocation in
    let steps = try await Session(invocation, signedIn: false).offlineDesk.steps()
    try invocation.show(steps) { table(steps) }
  }

  static let queueRetry = Command(
    "queue retry", ["STEP"], summary: "Send a refused step again", options: [.override, .json],
    example: "gear queue retry 3 --override \"It had left already\""
  ) { invocation in
    let desk = try await Session(invocation).offlineDesk
    try desk.retry(step(invocation.operands[0], in: desk), override: invocation["override"])
    try show(await desk.sync(), invocation)
  }

  static let queueSettle = Command(
    "queue settle", ["STEP"], summary: "Take a refused step off the list, once the books are right",
    options: [.json], example: "gear queue settle 3"
  ) { invocation in
    let desk = try await Session(invocation, signedIn: false).offlineDesk
    let step = try step(invocation.operands[0], in: desk)
    try desk.settle(step)
    try invocation.show(step) { "Step \(step.number) is settled." }
    if (try? await Session(invocation).offlineDesk.reportSettled()) != true {
      invocation.terminal.warn(
        "It stays in the room's inbox until staff sync here, or settle it there.")
    }
  }

  static let stepRetry = Command(
    "step retry", ["STEP"], summary: "Take a refused step of any desk again",
    details: "`gear inbox` shows each STEP.", options: [.override, .json],
    example: "gear step retry 5f0c9a"
  ) { invocation in
    let session = try await Session(invocation)
    let result = try await session.client.call(
      RetryStep(id: .init(invocation.operands[0]), override: invocation["override"]))
    try invocation.show(result) { result.text.nonEmpty ?? "The step has been taken." }
  }

  static let stepSettle = Command(
    "step settle", ["STEP"], summary: "Take a step of any desk out of the inbox",
    details: "`gear inbox` shows each STEP.",
    options: [Option("note", "TEXT", help: "what was done about it (required)"), .json],
    example: "gear step settle 5f0c9a --note \"Entered by hand\""
  ) { invocation in
    let request = SettleStep(
      id: .init(invocation.operands[0]), note: try invocation.require("note"))
    let problem = try await Session(invocation).client.call(request)
    try invocation.show(problem) { StepProblem.table([problem], empty: "") }
  }

  /// Keeps the copy fresh for as long as somebody reads the reports.
  private static func reports(of desk: OfflineDesk) -> AsyncThrowingStream<
    OfflineDesk.Report, any Error
  > {
    AsyncThrowingStream { continuation in
      let watching = Task {
        do {
          try await desk.keepFresh { continuation.yield($0) }
          continuation.finish()
        } catch {
          continuation.finish(throwing: error)
        }
      }
      continuation.onTermination = { _ in watching.cancel() }
    }
  }

  private static func step(_ text: String, in desk: OfflineDesk) throws -> QueuedStep {
    guard let step = try desk.steps().first(where: { String($0.number) == text }) else {
      throw ServiceError(.notFound, "There is no step \(text.quoted). See `gear queue list`.")
    }
    return step
  }

  private static func show(_ report: OfflineDesk.Report, _ invocation: Invocation) throws {
    try invocation.show(report) { text(of: report) }
    guard !report.refused.isEmpty else { return }
    throw ServiceError(
      .conflict,
      "The room refused \(counted(report.refused.count, "step")). Use `gear queue retry` or `gear queue settle`."
    )
  }

  private static func text(of report: OfflineDesk.Report) -> String {
    (["\(counted(report.sent, "step")) sent. The offline copy is up to date."] + report.remarks
      + (report.refused.isEmpty ? [] : [table(report.refused)])).joined(separator: "\n")
  }

  private static func table(_ steps: [QueuedStep]) -> String {
    Table.render(
      steps, empty: "Nothing is waiting.", .number("STEP") { $0.number },
      .text("WHEN") { $0.occasion.at?.in(.current).dayAndMinute },
      .text("BY") { $0.occasion.author?.username },
      .text("WHAT") { String($0.operation.trimmingPrefix("inventory.")) },
      .text("TAGS") {
        ($0.fields["tags"]?.array ?? [$0.fields["tag"] ?? ""]).compactMap(\.string).joined(
          separator: ", ")
      },
      .text("STATE") { $0.refusal.map { "refused: \($0.message)" } ?? "waiting" })
  }
}
