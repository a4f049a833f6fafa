import Foundation
@_exported import GearbusClient

/// The `ServiceError` that the work throws. Nil if it succeeds.
package func failure<Value>(_ work: () async throws -> Value) async -> ServiceError? {
  do {
    _ = try await work()
    return nil
  } catch {
    return error as? ServiceError ?? ServiceError(.internal, "Not a ServiceError: \(error)")
  }
}

extension ServiceError {
  package var field: String? { details["field"]?.string }
}

/// Waits until the condition holds. False if it still does not after `limit`.
package func eventually(within limit: Duration = .seconds(20), _ condition: () async throws -> Bool)
  async rethrows -> Bool
{
  var deadline = MonotonicTime.now + limit
  while try await !condition() {
    let start = MonotonicTime.now
    guard start < deadline, (try? await Task.sleep(for: .milliseconds(10))) != nil else {
      return false
    }
    // While other tests keep every thread busy, what is awaited cannot run either.
    let overslept = MonotonicTime.now - start
    if overslept > .seconds(1) { deadline = deadline + overslept }
  }
  return true
}

/// Runs `count` copies of the work at once.
package func concurrently<Value: Sendable>(
  _ count: Int, _ work: @escaping @Sendable (Int) async throws -> Value
) async throws -> [Value] {
  try await withThrowingTaskGroup(of: Value.self) { group in
    for index in 0..<count { group.addTask { try await work(index) } }
    return try await group.reduce(into: []) { $0.append($1) }
  }
}

/// A clock that moves only when a test moves it.
package final class TestClock: Sendable {
  private let time: Locked<Timestamp>

  package init(_ start: String = "2031-03-01T12:00:00Z") {
    time = Locked((try? Timestamp(parsing: start)) ?? .placeholder)
  }

  package var now: @Sendable () -> Timestamp { { [time] in time.value } }

  package func advance(by span: Duration) { time.withLock { $0 = $0 + span } }
}

extension RoomTime: ExpressibleByStringInterpolation {
  /// Lets a test write a time as text.
  public init(stringLiteral text: String) {
    guard let time = try? RoomTime(parsing: text) else {
      preconditionFailure("\(text) is not a time")
    }
    self = time
  }
}

extension ServiceClient {
  /// Sends a body as it is written.
  @discardableResult
  package func raw(_ operation: String, _ json: String = "{}", options: CallOptions = .init())
    async throws -> JSONValue
  {
    let reply = try await exchange(
      RequestMessage(operation: operation, body: Array(json.utf8)), options: options)
    return try JSON.decode(JSONValue.self, from: reply.body)
  }
}
