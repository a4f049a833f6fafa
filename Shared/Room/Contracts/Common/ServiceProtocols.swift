import Foundation
import GearbusMessaging

// Each protocol has one generic requirement, so a new operation never breaks a conforming type.
// `ServiceClient` conforms to all of them over any transport, and `StubServices` does for tests.

/// An operation of the auth service.
public protocol AuthenticationRequest: ServiceRequest {}
/// An operation of the inventory service.
public protocol InventoryRequest: ServiceRequest {}
/// An operation of the smoothing service.
public protocol SmoothingRequest: ServiceRequest {}
/// An operation of the sharing service.
public protocol SharingRequest: ServiceRequest {}

/// A way to call the auth service, which keeps accounts and sign-ins.
public protocol AuthenticationService: Sendable {
  /// Sends a request, and returns the reply with its attachments or throws a `ServiceError`.
  func send<Request: AuthenticationRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// A way to call the inventory service, which keeps rooms, gear, people and bookings.
public protocol InventoryService: Sendable {
  /// Sends a request, and returns the reply with its attachments or throws a `ServiceError`.
  func send<Request: InventoryRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// A way to call the smoothing service, which turns pen strokes into curves and pictures.
public protocol SmoothingService: Sendable {
  /// Sends a request, and returns the reply with its attachments or throws a `ServiceError`.
  func send<Request: SmoothingRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// A way to call the sharing service, which makes documents and sends them out of the room.
public protocol SharingService: Sendable {
  /// Sends a request, and returns the reply with its attachments or throws a `ServiceError`.
  func send<Request: SharingRequest>(_ request: Request, attachments: [Data], options: CallOptions)
    async throws -> Response<Request.Reply>
}

extension AuthenticationService {
  /// Sends a request without attachments, and returns the reply or throws a `ServiceError`.
  @discardableResult
  public func call<Request: AuthenticationRequest>(
    _ request: Request, options: CallOptions = .init()
  )
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension InventoryService {
  /// Sends a request without attachments, and returns the reply or throws a `ServiceError`.
  @discardableResult
  public func call<Request: InventoryRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension SmoothingService {
  /// Sends a request without attachments, and returns the reply or throws a `ServiceError`.
  @discardableResult
  public func call<Request: SmoothingRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension SharingService {
  /// Sends a request without attachments, and returns the reply or throws a `ServiceError`.
  @discardableResult
  public func call<Request: SharingRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}
