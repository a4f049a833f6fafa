import GearbusServiceHost

/// Renews a saved token that is refused before its time, as after a change of signing key, and
/// words a missing sign-in for somebody at a command line.
struct SignInInterceptor: ClientInterceptor {
  let saved: SavedSignIn
  let auth: ServiceClient
  /// False when GEAR_TOKEN takes the place of the saved sign-in.
  let renews: Bool

  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    let reply = try await next(request, delivery)
    if reply.status == .unauthenticated, reply.error?.details["refusedToken"] == true,
      renews,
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
