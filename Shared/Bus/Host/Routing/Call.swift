import Foundation
import GearbusBusClient

/// Who is calling. It comes from the token and the connection's key, never from the request.
public struct Caller: Sendable {
  /// The signed-in user, if the operation reads tokens and one was sent.
  public var user: Identity?
  /// The service whose credential the connection has. It may be passing on a user's token.
  public var service: String?
  /// The network address that the call came from.
  public var address: String?
  /// The sign-in that the token belongs to.
  package var signIn: String?
  /// The connection's CURVE key.
  package var publicKey: String?

  /// Whether the user came by a PIN, a badge or an API key.
  package var isDelegated = false

  /// Whether they are staff in every room. For one room, ask `user?.role(in:)`.
  public var isStaff: Bool { user?.role.includes(.staff) == true }
  public var isAdmin: Bool { user?.role.includes(.admin) == true }

  /// The user, or `unauthenticated` when a service calls in its own name.
  public func requireUser() throws -> Identity {
    guard let user else { throw ServiceError(.unauthenticated, "This needs a signed-in user.") }
    return user
  }

  /// One text for each caller, under which their idempotency keys and files are kept.
  package var owner: String {
    user.map { "user:\($0.id)" } ?? service.map { "service:\($0)" } ?? "anyone"
  }
}

/// Everything about a call besides its decoded request.
public struct Call: Sendable {
  /// The request as it arrived.
  public var request: RequestMessage
  public let route: Route
  public let caller: Caller
  public let deadline: MonotonicTime
  public let trace: Trace

  public var attachments: [Data] { request.attachments }

  /// Tells a repeat of this call from another call, for a write whose reply is not kept.
  package var origin: String? {
    request.headers.idempotencyKey?.nonEmpty.map { "\(caller.owner) \($0)" }
  }

  /// Options for a nested call that is made as the same user.
  public var asCaller: CallOptions {
    CallOptions(headers: request.headers.token.map { ["token": $0] } ?? [:])
  }
}

/// Wraps every call of a service: to refuse, measure or change it.
public protocol ServerInterceptor: Sendable {
  func intercept(_ call: Call, next: @Sendable (Call) async throws -> ReplyMessage) async throws
    -> ReplyMessage
}
