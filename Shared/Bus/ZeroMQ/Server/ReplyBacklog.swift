import GearbusMessaging

/// The bytes of replies that wait for each connection. libzmq limits only their number, so a
/// client that asks for large replies and reads none could otherwise fill the memory.
final class ReplyBacklog: Sendable {
  static let bytesPerConnection = 64 << 20
  /// Replies up to this size are left to libzmq's limit.
  static let uncountedBytes = 4096

  /// Counts for as long as it is held.
  final class Reservation: Sendable {
    private let release: @Sendable () -> Void

    fileprivate init(_ release: @escaping @Sendable () -> Void) { self.release = release }
    deinit { release() }
  }

  private let waiting = Locked<[[UInt8]: Int]>([:])

  func isFull(for connection: [UInt8]) -> Bool {
    waiting.withLock { !$0.isEmpty && $0[connection, default: 0] >= Self.bytesPerConnection }
  }

  /// Nil for a reply that is too small to count.
  func add(_ bytes: Int, for connection: [UInt8]) -> Reservation? {
    guard bytes > Self.uncountedBytes else { return nil }
    waiting.withLock { $0[connection, default: 0] += bytes }
    return Reservation { [waiting] in
      waiting.withLock { waiting in
        let left = waiting[connection, default: 0] - bytes
        waiting[connection] = left > 0 ? left : nil
      }
    }
  }
}
