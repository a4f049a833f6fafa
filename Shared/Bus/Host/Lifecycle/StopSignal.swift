import Foundation
import GearbusBusClient

/// Lets a task wait until the process is asked to stop.
package struct StopSignal {
  package let latch = Latch<Void>()
  private let sources: [any DispatchSourceProtocol]

  /// With `watchesInput`, the end of standard input is such a request too. A supervisor holds the
  /// other end of that pipe, so its children stop even when it is killed.
  package init(watchesInput: Bool = false) {
    signal(SIGPIPE, SIG_IGN)
    sources = [SIGTERM, SIGINT, SIGHUP].map { [latch] number in
      signal(number, SIG_IGN)
      let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
      source.setEventHandler { latch.open(()) }
      source.resume()
      return source
    }
    guard watchesInput else { return }
    Thread.detachNewThread { [latch] in
      _ = try? Files.read(descriptor: STDIN_FILENO, named: "standard input", limit: 1 << 20)
      latch.open(())
    }
  }

  package func wait() async {
    try? await latch.wait()
    withExtendedLifetime(sources) {}
  }
}
