import GearbusBusHost

/// Where a service keeps its data.
package enum Storage: Sendable, CustomStringConvertible {
  case memory
  case file(String)
  case postgres(url: String, schema: String)

  /// PostgreSQL if `GEAR_DATABASE` is set, else a file in the data folder, else memory.
  package init(service: String, environment: ServiceEnvironment) throws {
    if let url = environment.settings["GEAR_DATABASE"]?.nonEmpty {
      let prefix = environment.settings["GEAR_SCHEMA_PREFIX"]?.nonEmpty ?? "gear"
      // PostgreSQL cuts names at 63 bytes, which could give two services one schema.
      guard prefix.utf8.count <= 22 else {
        throw ServiceError(.invalid, "GEAR_SCHEMA_PREFIX must be at most 22 bytes long.")
      }
      self = .postgres(url: url, schema: "\(prefix)_\(service)")
    } else if let directory = environment.dataDirectory {
      try Files.makeDirectory(directory)
      self = .file("\(directory)/\(service).sqlite")
    } else {
      self = .memory
    }
  }

  /// Names the storage for messages. It never has the URL, which can hold a password.
  package var description: String {
    switch self {
    case .memory: "the database"
    case .file(let path): path
    case .postgres(_, let schema): "the PostgreSQL schema \(schema)"
    }
  }

  /// Whether reads have to share the connection that writes.
  var hasOneConnection: Bool { if case .memory = self { true } else { false } }

  /// How many writes can run side by side in one process.
  var writers: Int { if case .postgres = self { 4 } else { 1 } }

  func connection() throws -> any Connection {
    switch self {
    case .memory: try SQLiteConnection(path: nil)
    case .file(let path): try SQLiteConnection(path: path)
    case .postgres(let url, let schema): try PostgresConnection(url: url, schema: schema)
    }
  }
}
