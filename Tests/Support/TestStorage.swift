import Foundation
import GearbusServiceHost

/// A place for a service's data on the engine under test: the PostgreSQL server that
/// `scripts/with-postgres` started, or else SQLite. Replicas that are given the same one share it.
package struct TestStorage: Sendable {
  package static let postgres = ProcessInfo.processInfo.environment["GEAR_TEST_DATABASE"]?.nonEmpty

  package let folder: TemporaryFolder?
  package let settings: [String: String]

  /// SQLite is in memory unless it has to be shared or to outlive the service.
  package init(lasting: Bool = false) throws {
    folder = lasting ? try TemporaryFolder() : nil
    settings =
      Self.postgres.map {
        ["GEAR_DATABASE": $0, "GEAR_SCHEMA_PREFIX": "t" + [UInt8].random(count: 6).hex]
      } ?? [:]
  }
}

extension ServiceEnvironment {
  package init(_ storage: TestStorage, settings: [String: String] = [:], clock: TestClock? = nil) {
    self.init(
      settings: storage.settings.merging(settings) { $1 }, dataDirectory: storage.folder?.path)
    if let clock { now = clock.now }
  }
}
