import GearbusServiceHost

/// `/healthz`.
struct Health: Sendable {
  private struct Reply: Codable {
    /// `ok`, `degraded` while the desk can go on working, or `unavailable`.
    var status: String
    var services: [String: Status]
  }

  /// Gear cannot be lent without these.
  private static let essential = ["auth", "inventory"]

  let client: ServiceClient

  func respond() async throws -> HTTPResponse {
    let services = await withTaskGroup(of: (String, Status).self) { group in
      for service in coreServices where service != "gateway" {
        group.addTask {
          (
            service,
            (try? await client.call(
              Ping(service: service), options: CallOptions(timeout: .seconds(2)))) == nil
              ? .unavailable : .ok
          )
        }
      }
      return await group.reduce(into: [:]) { $0[$1.0] = $1.1 }
    }
    let canLend = Self.essential.allSatisfy { services[$0] == .ok }
    var response = try HTTPResponse(
      json: Reply(
        status: !canLend
          ? "unavailable" : services.values.allSatisfy { $0 == .ok } ? "ok" : "degraded",
        services: services))
    response.status = canLend ? 200 : 503
    return response
  }
}
