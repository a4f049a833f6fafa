import Foundation
import GearbusBusContracts
import GearbusMessaging

// Unchecked: `slots` is reached only under `lock`.
/// Hands out an application's dependencies, building each on first use, once.
///
///     let notes = ServiceContainer.Key { Notes(client: $0.client) }
///     let container = ServiceContainer(client: client)
///     container.provide(notes) { _ in Notes(client: stubbedClient) }
///     let all = try await container[notes].list()
public final class ServiceContainer: @unchecked Sendable {
  /// Names one dependency, and says how it is built unless a container provides its own.
  /// Keep each key in a `static let`: two keys are the same only if they are the same object.
  public final class Key<Value: Sendable>: Sendable {
    fileprivate let build: @Sendable (ServiceContainer) -> Value

    /// Makes a key with its default way to build the dependency.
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

  /// The client through which dependencies call their services.
  public let client: ServiceClient
  /// Recursive, since building one dependency may ask for another.
  private let lock = NSRecursiveLock()
  private var slots: [ObjectIdentifier: AnyObject] = [:]

  /// Makes a container in which nothing is built yet.
  public init(client: ServiceClient) { self.client = client }

  /// Replaces how a dependency is built. Whoever already has the earlier value keeps it.
  public func provide<Value>(
    _ key: Key<Value>, _ build: @escaping @Sendable (ServiceContainer) -> Value
  ) {
    lock.withLock { slots[ObjectIdentifier(key)] = Slot(key, build: build) }
  }

  /// The dependency for a key, which is built the first time that it is asked for.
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
