// The bus's client, with the room's contracts and the offline desk.
@_exported import GearbusBusClient
@_exported import GearbusContracts
@_exported import GearbusOffline

extension ServiceClient: AuthenticationService, InventoryService, SmoothingService, SharingService {
}

extension StubServices: AuthenticationService, InventoryService, SmoothingService, SharingService {}

extension ServiceContainer.Key<any AuthenticationService> {
  /// The auth service, called through the container's client unless another is provided.
  public static let authentication = ServiceContainer.Key<Value> { $0.client }
}

extension ServiceContainer.Key<any InventoryService> {
  /// The inventory service, called through the container's client unless another is provided.
  public static let inventory = ServiceContainer.Key<Value> { $0.client }
}

extension ServiceContainer.Key<any SmoothingService> {
  /// The smoothing service, called through the container's client unless another is provided.
  public static let smoothing = ServiceContainer.Key<Value> { $0.client }
}

extension ServiceContainer.Key<any SharingService> {
  /// The sharing service, called through the container's client unless another is provided.
  public static let sharing = ServiceContainer.Key<Value> { $0.client }
}

extension InventoryService {
  /// Every item of a list, across its pages. The request's `limit` is the size of a page.
  public func items<Request: ListRequest & InventoryRequest>(
    _ request: Request, options: CallOptions = .init()
  ) -> ItemSequence<Request> {
    ItemSequence(request) { try await call($0, options: options) }
  }
}

extension SharingService {
  /// Every item of a list, across its pages. The request's `limit` is the size of a page.
  public func items<Request: ListRequest & SharingRequest>(
    _ request: Request, options: CallOptions = .init()
  ) -> ItemSequence<Request> {
    ItemSequence(request) { try await call($0, options: options) }
  }
}

extension AuthenticationService {
  /// Every item of a list, across its pages. The request's `limit` is the size of a page.
  public func items<Request: ListRequest & AuthenticationRequest>(
    _ request: Request, options: CallOptions = .init()
  ) -> ItemSequence<Request> {
    ItemSequence(request) { try await call($0, options: options) }
  }
}
