import GearbusServiceHost

/// What the gateway answers over HTTP.
struct Routes: Sendable {
  private struct Health: Codable {
    /// `ok`, `degraded` while the desk can go on working, or `unavailable`.
    var status: String
    var services: [String: Status]
  }

  /// Gear cannot be lent without these.
  private static let essential = ["auth", "inventory"]

  let client: ServiceClient

  func respond(to request: HTTPRequest) async -> HTTPResponse {
    guard request.path == "/healthz" else {
      return Self.failure(
        404, .notFound, "There is nothing at this address. The gateway serves /healthz.")
    }
    guard request.method == "GET" || request.method == "HEAD" else {
      var response = Self.failure(405, .invalid, "/healthz takes GET.")
      response.headers["Allow"] = "GET, HEAD"
      return response
    }
    let services = await pingAll()
    let canLend = Self.essential.allSatisfy { services[$0] == .ok }
    let status =
      !canLend ? "unavailable" : services.values.allSatisfy { $0 == .ok } ? "ok" : "degraded"
    return HTTPResponse(
      status: canLend ? 200 : 503,
      body: (try? JSON.encode(Health(status: status, services: services))) ?? [])
  }

  private func pingAll() async -> [String: Status] {
    await withTaskGroup(of: (String, Status).self) { group in
      for service in coreServices where service != "gateway" {
        group.addTask {
          let reply = try? await client.call(
            Ping(service: service), options: CallOptions(timeout: .seconds(2)))
          return (service, reply == nil ? .unavailable : .ok)
        }
      }
      return await group.reduce(into: [:]) { $0[$1.0] = $1.1 }
    }
  }

  private static func failure(_ code: Int, _ status: Status, _ message: String) -> HTTPResponse {
    let body: JSONValue = [
      "status": .string(status.rawValue), "message": .string(message), "details": [:],
    ]
    return HTTPResponse(status: code, body: (try? JSON.encode(body)) ?? [])
  }
}
