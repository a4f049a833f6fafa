import GearbusServiceHost

/// Stops a bus's services when the test lets go of it, so that they neither keep their
/// connections to PostgreSQL nor go on working under later tests.
package final class BusLifetime: Sendable {
  private let bus: InProcessBus

  package init(_ bus: InProcessBus) { self.bus = bus }

  deinit { Task { [bus] in await bus.stop() } }
}
