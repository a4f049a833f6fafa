import GearbusServiceHost
import GearbusZeroMQ

/// A command's connection to the configured room.
struct Session {
  let configuration: BusConfiguration
  /// Has the user's token and the chosen room as defaults.
  private(set) var client: ServiceClient

  var savedSignIn: SavedSignIn { SavedSignIn(room: configuration) }

  var offlineDesk: OfflineDesk { OfflineDesk(folder: savedSignIn.offlineFolder, client: client) }
  private let isOffline: Bool

  init(_ arguments: Arguments, signedIn: Bool = true, configuredAt file: String? = nil) async throws
  {
    isOffline = arguments.has("offline")
    guard let path = file ?? Places.configuration else {
      throw ServiceError(
        .unavailable,
        "No room is configured. Start one with `gear up`, reach one with `gear connect URL`, or set GEAR_CONFIG to a room's client.json."
      )
    }
    configuration = try BusConfiguration(contentsOfFile: path)
    client = ServiceClient(transport: try ZeroMQTransport(configuration: configuration))
    client.interceptors = [SignInKeeper(saved: savedSignIn, auth: client)]
    guard signedIn else { return }
    if isOffline { client = offlineDesk.client(offline: true, author: savedSignIn.author) }
    try await renewSignIn()
    if arguments.has("room") || Places.setting("GEAR_ROOM") != nil {
      client.parameters["room"] = .string(try await room(arguments).id.description)
    }
  }

  /// Takes the saved sign-in, and renews it if its token is about to lapse.
  mutating func renewSignIn() async throws {
    guard !isOffline else { return }
    var token = Places.setting("GEAR_TOKEN")
    if token == nil { token = try await savedSignIn.token(renewingWith: client) }
    if let key = token, key.hasPrefix(ExchangeKey.prefix) {
      token = try await client.call(ExchangeKey(key: key)).token
    }
    client.headers.token = token
  }

  /// What links start with. While sharing is away, the gateway's own address has to do.
  func publicAddress() async -> String {
    (try? await client.call(GetPublicAddress()).url) ?? configuration.web ?? ""
  }
}

/// Renews a saved token that is refused before its time, as after a change of signing key, and
/// words a missing sign-in for somebody at a command line.
private struct SignInKeeper: ClientInterceptor {
  let saved: SavedSignIn
  let auth: ServiceClient
  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    let reply = try await next(request, delivery)
    if reply.status == .unauthenticated, reply.error?.details["refusedToken"] == true,
      Places.setting("GEAR_TOKEN") == nil,
      let token = try await saved.token(renewingWith: auth, isRefused: true),
      token != request.headers.token
    {
      var renewed = request
      renewed.headers.token = token
      return try await next(renewed, delivery)
    }
    guard reply.status == .unauthenticated, request.headers.token == nil,
      reply.error?.details["needsToken"] == true
    else { return reply }
    return ReplyMessage(ServiceError(.unauthenticated, "You are not signed in. Run `gear login`."))
  }
}
