import GearbusTestSupport

extension ServiceClient {
  /// Calls the probe, and returns the id of the process that answered.
  @discardableResult
  func work(_ json: String = "{}", timeout: Duration = .seconds(5), waits: Bool = false)
    async throws -> Int32
  {
    guard
      case .integer(let id)? = try await raw(
        "probe.work", json, options: CallOptions(timeout: timeout, waitsForService: waits))[
          "process"]
    else { return 0 }
    return Int32(id)
  }

  func tally(_ name: String) async throws -> JSONValue? { try await raw("probe.tally")[name] }

  func instances(of service: String, at registry: String? = nil) async -> Int {
    (try? await call(Resolve(service: service), options: CallOptions(endpoint: registry)).instances
      .count) ?? 0
  }
}

/// Eight callers that call the probe without a pause, each call with a deadline of 5 s.
final class Load: Sendable {
  struct Record {
    var answers: [Int32: Int] = [:]
    var failures: [String] = []
    var slowest = Duration.zero
    var isStopped = false
  }

  private let record = Locked(Record())
  private let callers: [Task<Void, Never>]

  init(_ client: ServiceClient) {
    let end = MonotonicTime.now + .seconds(60)
    callers = (0..<8).map { [record] _ in
      Task {
        while !record.value.isStopped, .now < end {
          let start = MonotonicTime.now
          do {
            let process = try await client.work(#"{"sleepMs": 5}"#)
            record.withLock { $0.answers[process, default: 0] += 1 }
          } catch {
            record.withLock { $0.failures.append("\(error)") }
          }
          record.withLock { $0.slowest = max($0.slowest, .now - start) }
        }
      }
    }
  }

  /// Waits until each of these processes has answered some more calls.
  func reaches(_ processes: Int32...) async -> Bool {
    let before = record.value.answers
    return await eventually {
      processes.allSatisfy { record.value.answers[$0, default: 0] >= before[$0, default: 0] + 20 }
    }
  }

  func stop() async -> Record {
    record.withLock { $0.isStopped = true }
    for caller in callers { await caller.value }
    return record.value
  }
}
