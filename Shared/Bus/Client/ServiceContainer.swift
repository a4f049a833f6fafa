import Foundation
import GearbusBusContracts
import GearbusMessaging

/// Hands out an application's dependencies, building each on first use, once.
///
///     let container = ServiceContainer(client: client)
///     container.provide(.inventory) { _ in stubs }
///     let rooms = try await container[.inventory].call(ListRooms())
// Unchecked: `slots` is reached only under `lock`.
public final class ServiceContainer: @unchecked Sendable {
  /// Names one dependency, and says how it is built unless a container provides its own.
  /// Keep each key in a `static let`: two keys are the same only if they are the same object.
  public final class Key<Value: Sendable>: Sendable {
    fileprivate let build: @Sendable (ServiceContainer) -> Value

    public init(_ build: @escaping @Sendable (ServiceContainer) -> Value) { self.build = build }
  }

  private final class Slot<Value: Sendable> {
    /// Held so that its address cannot pass to another key.
    let key: Key<Value>
    let build: @Sendable (ServiceContainer) -> Value
    var value: Value?

    init(_ key: Key<Value>, build: @escaping @Sendable (ServiceContainer) -> Value) {
      self.key = key
      self.build = build
    }
  }

  public let client: ServiceClient
  /// Recursive, since building one dependency may ask for another.
  private let lock = NSRecursiveLock()
  private var slots: [ObjectIdentifier: AnyObject] = [:]

  public init(client: ServiceClient) { self.client = client }

  /// Replaces how a dependency is built. Whoever already has the earlier value keeps it.
  public func provide<Value>(
    _ key: Key<Value>, _ build: @escaping @Sendable (ServiceContainer) -> Value
  ) {
    lock.withLock { slots[ObjectIdentifier(key)] = Slot(key, build: build) }
  }

  public subscript<Value>(key: Key<Value>) -> Value {
    lock.withLock {
      let slot = slots[ObjectIdentifier(key)] as? Slot<Value> ?? Slot(key, build: key.build)
      slots[ObjectIdentifier(key)] = slot
      let value = slot.value ?? slot.build(self)
      slot.value = value
      return value
    }
  }
}
