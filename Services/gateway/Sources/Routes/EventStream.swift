import GearbusServiceHost

/// `GET /api/v1/SERVICE.changes`: a change feed as server-sent events. An event's id is its cursor,
/// so a client resumes by itself, and the service decides what each caller sees.
struct EventStream: Sendable {
  /// Also how soon a client that has gone is noticed.
  private static let waitMilliseconds = 15_000

  let context: RequestContext
  let operation: OperationDescription

  func open() async throws -> HTTPResponse {
    let start = try await read(
      after: context.request.headers["last-event-id"] ?? context.request.parameters["cursor"])
    context.beginStreaming()
    return HTTPResponse(contentType: "text/event-stream", headers: [("X-Accel-Buffering", "no")]) {
      write in
      var (batch, isReset) = start
      try await write(Array("retry: 1000\n\n".utf8))
      while true {
        let events = try batch.items.map {
          "id: \($0.cursor)\nevent: change\ndata: \(try JSON.text($0))\n\n"
        }
        // A reset tells the client to list afresh. A position keeps the connection alive, and moves it past what it may not see.
        let last =
          isReset || events.isEmpty
          ? "id: \(batch.next)\nevent: \(isReset ? "reset" : "position")\ndata: {}\n\n" : ""
        try await write(Array((events.joined() + last).utf8))
        do {
          let cursor = batch.next
          let waited = try await read(after: batch.next, waiting: Self.waitMilliseconds)
          // The caller was checked before the wait, and may have been signed out during it.
          (batch, isReset) = waited.batch.items.isEmpty ? waited : try await read(after: cursor)
        } catch is ServiceError {
          // The client connects again, and is then told why, or has its cookie renewed.
          return
        }
      }
    }
  }

  private func read(after cursor: String?, waiting: Int? = nil) async throws -> (
    batch: ReadChanges.Reply, isReset: Bool
  ) {
    let request = ReadChanges(
      service: Route.service(of: operation.name), cursor: cursor, limit: Limits.pageItems,
      waitMs: waiting)
    do {
      return (try await context.withClient { try await $0.call(request) }, false)
    } catch let error as ServiceError where error.status == .conflict && cursor != nil {
      return (try await read(after: nil).batch, true)
    }
  }
}
