import GearbusMessaging

/// Asks a service that has a database to look it over. That reads all of it.
public struct CheckStorage: StandardRequest {
  public struct Reply: Codable, Sendable {
    /// A file's path, or a schema's name.
    public var place: String
    /// What is damaged. None, in a sound database.
    public var problems: [String]
    /// Of the database.
    public var bytes: Int64
    /// On its disk. Nil on PostgreSQL, whose disk is the server's.
    public var freeBytes: Int64?

    public init(place: String, problems: [String], bytes: Int64, freeBytes: Int64? = nil) {
      self.place = place
      self.problems = problems
      self.bytes = bytes
      self.freeBytes = freeBytes
    }
  }

  public static let route = Route(
    "*.checkStorage", access: .admin.or(.anyService), effect: .read,
    summary: "Checks the database's integrity, and gives its size and the space that is left.")
  public static let example = CheckStorage(service: "inventory")
  private typealias CodingKeys = NoFields

  public var service = ""

  public init(service: String) { self.service = service }
}
