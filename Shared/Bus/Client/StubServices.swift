import Foundation
import GearbusBusContracts
import GearbusMessaging

/// The test implementation of every service: it answers the operations that a test has stubbed,
/// and fails any other with `internal`.
///
/// It is also a transport, so `ServiceClient(transport: stubs)` stubs a service of your own.
public final class StubServices: Transport {
  private typealias Answer = @Sendable (RequestMessage) async throws -> ReplyMessage

  private let answers = Locked<[String: Answer]>([:])
  private let received = Locked<[RequestMessage]>([])
  private let onUnexpected: @Sendable (String) -> Void

  /// `onUnexpected` gets the name of an operation that has no stub. Record a test failure there,
  /// so that code which swallows the error cannot hide the call.
  public init(onUnexpected: @escaping @Sendable (String) -> Void = { _ in }) {
    self.onUnexpected = onUnexpected
  }

  /// Every request so far, oldest first.
  public var requests: [RequestMessage] { received.value }

  /// Answers an operation with a closure, replacing any earlier stub. Requests are validated first.
  public func stub<Request: ServiceRequest>(
    _ type: Request.Type, _ answer: @escaping @Sendable (Request) async throws -> Request.Reply
  ) {
    stubWithAttachments(type) { request, _ in Response(try await answer(request)) }
  }

  /// Like `stub`, for an operation that has attachments in either direction.
  public func stubWithAttachments<Request: ServiceRequest>(
    _ type: Request.Type,
    _ answer: @escaping @Sendable (Request, [Data]) async throws -> Response<Request.Reply>
  ) {
    answers.withLock {
      $0[Request.route.name] = { message in
        let request = try JSON.decode(type, from: message.body)
        try request.validate()
        let response = try await answer(request, message.attachments)
        return ReplyMessage(
          status: .ok, body: try JSON.encode(response.reply), attachments: response.attachments)
      }
    }
  }

  /// Records an encoded request and runs its stub. Throws `internal` if there is none.
  public func send(_ request: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage {
    received.withLock { $0.append(request) }
    let standardName = "*" + request.operation.drop { $0 != "." }
    guard let answer = answers.withLock({ $0[request.operation] ?? $0[standardName] }) else {
      onUnexpected(request.operation)
      throw ServiceError(.internal, "\(request.operation) was called, and has no stub.")
    }
    return try await answer(request)
  }

  /// Calls a stub with a typed request, which is encoded and decoded as in a real call.
  public func send<Request: ServiceRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  ) async throws -> Response<Request.Reply> {
    try await ServiceClient(transport: self).send(
      request, attachments: attachments, options: options)
  }
}
