import GearbusServiceHost

/// `/metrics`: every instance's statistics in Prometheus's text format, asked for as the caller.
struct Metrics: Sendable {
  let catalog: ServiceCatalog
  let context: RequestContext

  func respond() async throws -> HTTPResponse {
    let instances = try await catalog.client.call(Resolve()).instances
    let readings = try await context.withClient { client in
      try await withThrowingTaskGroup(of: (ServiceInstance, InstanceStatistics?).self) { group in
        for instance in instances {
          group.addTask {
            do {
              return (
                instance,
                try await client.call(
                  GetStatistics(service: instance.service),
                  options: CallOptions(timeout: .seconds(3), endpoint: instance.endpoint))
              )
            } catch let error as ServiceError where error.status.isInDoubt {
              return (instance, nil)
            }
          }
        }
        return try await group.reduce(into: []) { $0.append($1) }.sorted { $0.0.id < $1.0.id }
      }
    }
    // Who is allowed is for the services to say, so at least one has to have said it.
    guard readings.contains(where: { $0.1 != nil }) else {
      throw ServiceError(.unavailable, "No service gave its statistics.")
    }
    return HTTPResponse(
      contentType: "text/plain; version=0.0.4; charset=utf-8",
      body: Array(Self.text(of: readings).utf8))
  }

  static func text(of readings: [(ServiceInstance, InstanceStatistics?)]) -> String {
    typealias Sample = (labels: [(String, String)], value: Double)
    func labels(_ instance: ServiceInstance) -> [(String, String)] {
      [("service", instance.service), ("replica", instance.id)]
    }
    func perOperation(_ read: (CallStatistics) -> [Sample]) -> [Sample] {
      readings.flatMap { instance, statistics in
        (statistics?.operations ?? [:]).filter { $0.value.calls > 0 }.sorted { $0.key < $1.key }
          .flatMap { name, figures in
            read(figures).map { (labels(instance) + [("operation", name)] + $0.labels, $0.value) }
          }
      }
    }
    let families: [(name: String, type: String, help: String, samples: [Sample])] = [
      (
        "gearbus_up", "gauge", "Whether a registered instance answers.",
        readings.map { (labels($0), $1 == nil ? 0 : 1) }
      ),
      (
        "gearbus_uptime_seconds", "gauge", "How long it has run.",
        readings.compactMap { instance, statistics in
          statistics.map { (labels(instance), Double($0.uptimeSeconds)) }
        }
      ),
      (
        "gearbus_calls_total", "counter", "Calls that have finished.",
        perOperation { [([], Double($0.calls))] }
      ),
      (
        "gearbus_failures_total", "counter", "Calls that did not end in ok.",
        perOperation { [([], Double($0.failures))] }
      ),
      (
        "gearbus_call_seconds", "summary", "How long calls have taken since it started.",
        perOperation {
          [
            ([("quantile", "0.5")], Double($0.p50Microseconds) / 1e6),
            ([("quantile", "0.99")], Double($0.p99Microseconds) / 1e6),
          ]
        }
      ),
    ]
    return families.flatMap { family in
      ["# HELP \(family.name) \(family.help)", "# TYPE \(family.name) \(family.type)"]
        + family.samples.map { sample in
          let pairs = sample.labels.map {
            "\($0)=\"\($1.replacing("\\", with: "\\\\").replacing("\"", with: "\\\"").replacing("\n", with: "\\n"))\""
          }
          return "\(family.name){\(pairs.joined(separator: ","))} \(sample.value)"
        }
    }.joined(separator: "\n") + "\n"
  }
}
