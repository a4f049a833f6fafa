#if canImport(Darwin)
  import Darwin
#else
  import Glibc
#endif

/// State behind a pthread mutex. `Synchronization.Mutex` would need iOS 18, and ThreadSanitizer
/// reports false races on it.
// Unchecked: `state` is reached only while the mutex is held.
@usableFromInline
package final class Locked<State>: @unchecked Sendable {
  @usableFromInline let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  @usableFromInline let state = UnsafeMutablePointer<State>.allocate(capacity: 1)

  package init(_ initial: State) {
    pthread_mutex_init(mutex, nil)
    state.initialize(to: initial)
  }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
    state.deinitialize(count: 1)
    state.deallocate()
  }

  @inlinable @inline(__always)
  package func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&state.pointee)
  }

  /// A copy of the state as it is now.
  @inlinable
  package var value: State { withLock { $0 } }
}
