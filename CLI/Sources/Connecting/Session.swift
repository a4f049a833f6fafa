import GearbusServiceHost
import GearbusZeroMQ

/// A command's connection to the configured room.
struct Session {
  let configuration: BusConfiguration
  /// Has the user's token and the chosen room as defaults.
  private(set) var client: ServiceClient

  var savedSignIn: SavedSignIn { SavedSignIn(room: configuration) }

  init(_ arguments: Arguments, signedIn: Bool = true) async throws {
    guard let path = Places.configuration else {
      throw ServiceError(
        .unavailable,
        "No room is configured. Start one with `gear up`, or set GEAR_CONFIG to a room's client.json."
      )
    }
    configuration = try BusConfiguration(contentsOfFile: path)
    client = ServiceClient(
      transport: try ZeroMQTransport(configuration: configuration), interceptors: [SignInHint()])
    guard signedIn else { return }
    try await renewSignIn()
    if arguments.has("room") {
      client.parameters["room"] = .string(try await room(arguments).id.description)
    }
  }

  /// Takes the saved sign-in, and renews it if its token is about to lapse.
  mutating func renewSignIn() async throws {
    var token = Places.setting("GEAR_TOKEN")
    if token == nil { token = try await savedSignIn.token(renewingWith: client) }
    client.headers.token = token
  }
}

/// Words a missing sign-in for somebody at a command line.
private struct SignInHint: ClientInterceptor {
  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    let reply = try await next(request, delivery)
    guard reply.status == .unauthenticated, request.headers.token == nil,
      ![Login.route.name, Refresh.route.name].contains(request.operation)
    else { return reply }
    return ReplyMessage(ServiceError(.unauthenticated, "You are not signed in. Run `gear login`."))
  }
}
