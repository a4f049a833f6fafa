import GearbusMessaging

/// Asks a service to check its database for damage. This reads all of it, so it can take long.
public struct CheckStorage: StandardRequest {
  /// The database's health and size.
  public struct Reply: Codable, Sendable {
    /// Where the database is: a file's path, or a PostgreSQL schema's name.
    public var place: String
    /// What is damaged, in words. Empty for a sound database.
    public var problems: [String]
    /// The size of the database.
    public var bytes: Int64
    /// The space left on its disk. Nil on PostgreSQL, whose disk is the server's.
    public var freeBytes: Int64?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(place: String, problems: [String], bytes: Int64, freeBytes: Int64? = nil) {
      self.place = place
      self.problems = problems
      self.bytes = bytes
      self.freeBytes = freeBytes
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "*.checkStorage", access: .admin.or(.anyService), effect: .read,
    summary: "Checks the database's integrity, and gives its size and the space that is left.")
  /// A valid request, which `gear describe` shows.
  public static let example = CheckStorage(service: "inventory")
  private typealias CodingKeys = NoFields

  /// The name of the service to ask.
  public var service = ""

  /// Asks one service to check its database.
  public init(service: String) { self.service = service }
}
