import GearbusMessaging

/// Asks a service whether it is there.
public struct Ping: StandardRequest {
  public struct Reply: Codable, Sendable {
    public var service: String
    /// The id of the instance that answered.
    public var instance: String
    public var version: String
    /// By the instance's clock.
    public var time: Timestamp?

    public init(service: String, instance: String, version: String, time: Timestamp? = nil) {
      self.service = service
      self.instance = instance
      self.version = version
      self.time = time
    }
  }

  public static let route = Route(
    "*.ping", access: .anyone, effect: .read, summary: "Says which instance answered.")
  public static let example = Ping(service: "inventory")
  private typealias CodingKeys = NoFields

  public var service = ""

  public init(service: String) { self.service = service }
}

/// Asks a service what it offers.
public struct Describe: StandardRequest {
  public typealias Reply = ServiceDescription
  public static let route = Route(
    "*.describe", access: .anyone, effect: .read,
    summary: "Lists the service's operations and their fields.")
  public static let example = Describe(service: "inventory")
  private typealias CodingKeys = NoFields

  public var service = ""

  public init(service: String) { self.service = service }
}

/// A service's contract.
public struct ServiceDescription: Codable, Sendable {
  public var service: String
  public var version: String
  public var operations: [OperationDescription]

  public init(service: String, version: String, operations: [OperationDescription]) {
    self.service = service
    self.version = version
    self.operations = operations
  }
}

/// One operation of a contract.
public struct OperationDescription: Codable, Sendable {
  public var name: String
  public var summary: String
  /// Who may call it, in words.
  public var access: String
  public var effect: Route.Effect
  public var request: Schema
  public var reply: Schema
  public var example: JSONValue
  /// Whether it is only for services. The gateway does not offer such a one.
  public var isInternal: Bool?
  public var needsToken: Bool?
  /// Whether its reply can have attachments.
  public var hasAttachments: Bool?

  public init(
    name: String, summary: String, access: String, effect: Route.Effect, request: Schema,
    reply: Schema, example: JSONValue
  ) {
    self.name = name
    self.summary = summary
    self.access = access
    self.effect = effect
    self.request = request
    self.reply = reply
    self.example = example
  }
}

/// Asks one instance what it has done since it started.
public struct GetStatistics: StandardRequest {
  public typealias Reply = InstanceStatistics
  public static let route = Route(
    "*.statistics", access: .staff.or(.anyService), effect: .read,
    summary: "Gives one instance's counts, rates and latencies.")
  public static let example = GetStatistics(service: "inventory")
  private typealias CodingKeys = NoFields

  public var service = ""

  public init(service: String) { self.service = service }
}

/// What an instance has done since it started.
public struct InstanceStatistics: Codable, Sendable {
  public var instance: String
  public var uptimeSeconds: Int
  /// All operations together, except those that wait on purpose, such as a long poll.
  public var total: CallStatistics
  /// By operation name.
  public var operations: [String: CallStatistics]

  public init(
    instance: String, uptimeSeconds: Int, total: CallStatistics,
    operations: [String: CallStatistics]
  ) {
    self.instance = instance
    self.uptimeSeconds = uptimeSeconds
    self.total = total
    self.operations = operations
  }
}

/// Counts and latencies of finished calls. Percentiles are good to about a tenth.
public struct CallStatistics: Codable, Sendable {
  public var calls: Int
  /// Calls that did not end in `ok`.
  public var failures: Int
  /// The mean over the last minute.
  public var callsPerSecond: Double
  public var p50Microseconds: Int
  public var p99Microseconds: Int

  public init(
    calls: Int, failures: Int, callsPerSecond: Double, p50Microseconds: Int, p99Microseconds: Int
  ) {
    self.calls = calls
    self.failures = failures
    self.callsPerSecond = callsPerSecond
    self.p50Microseconds = p50Microseconds
    self.p99Microseconds = p99Microseconds
  }
}
