import Foundation
import GearbusServiceHost

enum PortProbe {
  /// Whether a TCP connection can be made to any of a host's addresses.
  static func accepts(host: String, port: Int, within limit: Duration) -> Bool {
    var hints: addrinfo = addrinfo()
    var found: UnsafeMutablePointer<addrinfo>?
    hints.ai_protocol = Int32(IPPROTO_TCP)
    guard getaddrinfo(host, String(port), &hints, &found) == 0, let first = found else {
      return false
    }
    defer { freeaddrinfo(first) }
    return sequence(first: first) { $0.pointee.ai_next }.contains { entry in
      let descriptor = socket(
        entry.pointee.ai_family, entry.pointee.ai_socktype, entry.pointee.ai_protocol)
      defer { close(descriptor) }
      guard fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0,
        connect(descriptor, entry.pointee.ai_addr, entry.pointee.ai_addrlen) == 0
          || errno == EINPROGRESS
      else { return false }
      var waiting = pollfd(fd: descriptor, events: Int16(POLLOUT), revents: 0)
      return poll(&waiting, 1, Int32(limit.wholeMilliseconds)) == 1
        && waiting.revents == Int16(POLLOUT)
    }
  }
}
