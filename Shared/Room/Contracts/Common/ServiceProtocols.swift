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

/// Accounts and sign-ins.
public protocol AuthenticationService: Sendable {
  func send<Request: AuthenticationRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// Rooms, gear, people and bookings.
public protocol InventoryService: Sendable {
  func send<Request: InventoryRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// Pen strokes into curves.
public protocol SmoothingService: Sendable {
  func send<Request: SmoothingRequest>(
    _ request: Request, attachments: [Data], options: CallOptions
  )
    async throws -> Response<Request.Reply>
}

/// Documents that leave the room.
public protocol SharingService: Sendable {
  func send<Request: SharingRequest>(_ request: Request, attachments: [Data], options: CallOptions)
    async throws -> Response<Request.Reply>
}

extension AuthenticationService {
  @discardableResult
  public func call<Request: AuthenticationRequest>(
    _ request: Request, options: CallOptions = .init()
  )
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension InventoryService {
  @discardableResult
  public func call<Request: InventoryRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension SmoothingService {
  @discardableResult
  public func call<Request: SmoothingRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}

extension SharingService {
  @discardableResult
  public func call<Request: SharingRequest>(_ request: Request, options: CallOptions = .init())
    async throws -> Request.Reply
  { try await send(request, attachments: [], options: options).reply }
}
