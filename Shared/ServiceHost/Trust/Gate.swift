import GearbusClient
import GearbusZeroMQ

/// Which CURVE keys belong to which services, as the registry last said.
package final class Keyring: Sendable {
  /// Stands for the instance itself. No connection has it, since it is not Z85.
  static let ownKey = "this instance"

  /// The header by which a service says that it is one. It proves nothing, and only makes the
  /// callee wait to hear of a key that it does not know.
  static let claimHeader = "service"

  private let names = Locked<[String: String]?>(nil)

  package func replace(with services: [String: String]) { names.withLock { $0 = services } }
  package var services: [String: String] { names.value ?? [:] }
  var isFilled: Bool { names.withLock { $0 != nil } }

  func service(holding key: String) -> String? { names.withLock { $0?[key] } }

  /// A credential that has just been issued takes up to a second to reach every service.
  func service(soonHolding key: String) async throws -> String? {
    let limit = MonotonicTime.now + .milliseconds(1500)
    while service(holding: key) == nil, .now < limit {
      try await Task.sleep(for: .milliseconds(20))
    }
    return service(holding: key)
  }
}

/// Works out who is calling, and whether they may.
struct Gate: Sendable {
  let service: String
  let keyring: Keyring
  let tokens: TokenVerifier

  func admit(_ incoming: IncomingRequest, to endpoint: Endpoint) async throws -> Caller {
    let (access, headers) = (endpoint.route.access, incoming.message.headers)
    var caller = Caller(
      service: incoming.peerKey.flatMap {
        $0 == Keyring.ownKey ? service : keyring.service(holding: $0)
      },
      address: incoming.peerAddress, publicKey: incoming.peerKey)
    // A call that the gateway relays is the outsider's own, and has none of the gateway's rights.
    if caller.service == "gateway", let address = headers[lowerCased: "caller-address"] {
      caller = Caller(address: address)
    }
    if access.readsToken, let token = headers.token, !token.isEmpty {
      let claims = try await tokens.verify(token)
      (caller.user, caller.signIn) = (claims.user, claims.sid)
    }
    if caller.service == nil, access.admitsServices, !access.admits(user: caller.user),
      headers[lowerCased: Keyring.claimHeader] != nil, let key = caller.publicKey
    {
      caller.service = try await keyring.service(soonHolding: key)
    }
    guard access.admits(user: caller.user) || access.admits(service: caller.service) else {
      throw refusal(of: caller, by: endpoint)
    }
    if let key = headers.idempotencyKey,
      key.utf8.count > Limits.idempotencyKeyBytes
        || key.unicodeScalars.contains(where: \.isUnprintable)
    {
      throw ServiceError(
        .invalid,
        "The header `idempotency-key` must be at most \(Limits.idempotencyKeyBytes) bytes of text.")
    }
    return caller
  }

  private func refusal(of caller: Caller, by endpoint: Endpoint) -> ServiceError {
    let access = endpoint.route.access
    if let user = caller.user {
      return ServiceError(
        .forbidden, "\(endpoint.name) is for \(access), and your role is \(user.role).")
    }
    if access.admitsServices, !keyring.isFilled {
      return ServiceError(.unavailable, "The \(service) service has not reached a registry yet.")
    }
    guard access.role != nil else {
      return ServiceError(
        .forbidden, "\(endpoint.name) is for \(access), and this connection's key is not allowed.")
    }
    return ServiceError(.unauthenticated, "\(endpoint.name) needs a token. Sign in first.")
  }
}
