import Foundation
import GearbusMessaging

/// Which of libzmq's threads carries a connection. libzmq looks a host's name up on that thread, at
/// every attempt to connect, and waits for the answer. A stopped container's name can take seconds to
/// fail, so names get threads of their own, and everything else shares the first.
enum IOThreads {
  static let count: Int32 = 4
  static let shared: UInt64 = 1

  private static let names = Locked<[String]>([])

  /// As a mask for `ZMQ_AFFINITY`. The first three names share a thread with nothing.
  static func affinity(for endpoint: String) -> UInt64 {
    guard endpoint.hasPrefix("tcp://"), let colon = endpoint.lastIndex(of: ":") else {
      return shared
    }
    let host = String(endpoint[..<colon].dropFirst(6))
    guard !host.hasPrefix("["), host.contains(where: \.isLetter) else { return shared }
    return names.withLock { names in
      if !names.contains(host), names.count < 1000 { names.append(host) }
      return 2 << ((names.firstIndex(of: host) ?? 0) % Int(count - 1))
    }
  }
}
