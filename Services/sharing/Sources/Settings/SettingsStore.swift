import GearbusDatabase

/// Loads and saves the settings for all rooms.
struct SettingsStore: Sendable {
  private static let rowID = "site"

  private let database: Database
  private let environment: ServiceEnvironment

  /// Throws when the operator's environment is wrong, so that the service does not start.
  init(database: Database, environment: ServiceEnvironment) throws {
    self.database = database
    self.environment = environment
    try GlobalSettings(stored: .init(), environment: environment).check()
  }

  func current() async throws -> GlobalSettings { try await database.read { try current(in: $0) } }

  func current(in transaction: Transaction) throws -> GlobalSettings {
    GlobalSettings(
      stored: try transaction.record("settings", id: Self.rowID) ?? .init(),
      environment: environment)
  }

  func save(_ settings: GlobalSettings, in transaction: Transaction) throws {
    try settings.check()
    try transaction.save(settings.stored, in: "settings", id: Self.rowID)
  }
}
