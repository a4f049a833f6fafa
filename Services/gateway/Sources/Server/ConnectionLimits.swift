import Foundation
import GearbusServiceHost

/// Counts connections and buffered bytes across the listeners, and cuts off clients that dawdle.
final class ConnectionLimits: Sendable {
  /// One open connection.
  final class Line: Sendable {
    let peer: NetworkAddress
    fileprivate let descriptor: Int32
    fileprivate let source: String?
    /// By when the client has to have sent what is waited for. Nil while the waiting is the client's.
    let deadline: Locked<MonotonicTime?>

    fileprivate init(
      peer: NetworkAddress, descriptor: Int32, source: String?, deadline: MonotonicTime
    ) {
      self.peer = peer
      self.descriptor = descriptor
      self.source = source
      self.deadline = Locked(deadline)
    }
  }

  private struct State {
    var lines: [ObjectIdentifier: Line] = [:]
    var countsBySource: [String: Int] = [:]
    var bufferedBytes = 0
  }

  /// On each listener.
  static let connectionLimit = 4000
  /// A whole campus can be behind one address. A proxy and this machine have no limit.
  static let connectionsPerAddress = 1000
  /// Of the request bodies that are held in memory.
  static let bufferLimit = 256 << 20
  /// The slowest that a body may come, once the patience is used up.
  static let slowestBytesPerSecond = 4096

  let patience: Duration
  private let settings: GatewaySettings
  private let state = Locked(State())

  init(settings: GatewaySettings) {
    self.settings = settings
    patience = settings.patience
    var files = rlimit()
    #if os(Linux)
      let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
    #else
      let resource = RLIMIT_NOFILE
    #endif
    guard getrlimit(resource, &files) == 0 else { return }
    files.rlim_cur = max(files.rlim_cur, min(files.rlim_max, 10_000))
    setrlimit(resource, &files)
  }

  func admits(_ peer: NetworkAddress) -> Bool {
    source(of: peer).map { source in
      state.withLock { $0.countsBySource[source] ?? 0 < Self.connectionsPerAddress }
    } ?? true
  }

  func open(peer: NetworkAddress, descriptor: Int32) -> Line {
    let line = Line(
      peer: peer, descriptor: descriptor, source: source(of: peer), deadline: .now + patience)
    state.withLock { state in
      state.lines[ObjectIdentifier(line)] = line
      if let source = line.source { state.countsBySource[source, default: 0] += 1 }
    }
    return line
  }

  /// Before its descriptor is closed, so that the number cannot be another's when it is shut down.
  func close(_ line: Line) {
    state.withLock { state in
      state.lines[ObjectIdentifier(line)] = nil
      guard let source = line.source, let count = state.countsBySource[source] else { return }
      state.countsBySource[source] = count > 1 ? count - 1 : nil
    }
  }

  /// A client that sends a byte now and then is never idle, so libmicrohttpd's timeout would not end it.
  func cutOffLateClients() {
    let now = MonotonicTime.now
    state.withLock { state in
      for line in state.lines.values where line.deadline.value.map({ $0 < now }) == true {
        shutdown(line.descriptor, Int32(SHUT_RDWR))
      }
    }
  }

  /// False if there is no room. Below zero it gives the room back.
  @discardableResult
  func reserve(bytes: Int) -> Bool {
    state.withLock { state in
      guard state.bufferedBytes + bytes <= Self.bufferLimit else { return false }
      state.bufferedBytes += bytes
      return true
    }
  }

  private func source(of peer: NetworkAddress) -> String? {
    peer.isLoopback || settings.trusts(peer) ? nil : NetworkAddress.source(peer.description)
  }
}

/// How many requests each address may make: a bucket that holds ten seconds' worth.
final class RateLimit: Sendable {
  static let standardRate = 500
  private static let sourceLimit = 100_000

  private let interval: Duration
  /// For each source, when its bucket will be full again.
  private let fullAt = Locked<[String: MonotonicTime]>([:])

  init(perSecond rate: Int) { interval = .seconds(1) / rate }

  func admits(_ source: String, at now: MonotonicTime = .now) -> Bool {
    fullAt.withLock { fullAt in
      if fullAt.count >= Self.sourceLimit {
        fullAt = fullAt.filter { $0.value > now + .seconds(1) }
      }
      let next = max(fullAt[source] ?? now, now) + interval
      guard next - now <= .seconds(10) else { return false }
      fullAt[source] = next
      return true
    }
  }
}
