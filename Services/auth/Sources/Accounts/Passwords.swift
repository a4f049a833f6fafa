import GearbusCrypto
import GearbusServiceHost

/// Hashes on a narrow lane, so that a flood of sign-ins takes one hash's memory and one core.
struct Passwords: Sendable {
  /// How long an attempt waits behind others of its kind, and how many may be waiting.
  private static let patience = Duration.seconds(15)
  private static let waitingLimit = 256

  private let hasher: PasswordHasher
  private let waiting = Locked(0)
  private let lane = Lane("a password check", width: 1, queueLimit: 256)
  private let throttle = Locked(Throttle())
  /// Checked in place of a missing account's hash, so that both refusals take the same time.
  private let decoy: String

  init(hasher: PasswordHasher) throws {
    self.hasher = hasher
    decoy = try hasher.hash([UInt8].random(count: 16).hex)
  }

  func hash(_ password: String) async throws -> String {
    try await lane.run { try hasher.hash(password) }
  }

  /// The same for the same text, for a secret by which its owner is looked up.
  func hash(_ secret: String, salt: String) async throws -> String {
    try await lane.run { try hasher.hash(secret, salt: salt) }
  }

  func matches(_ password: String, _ hash: String?) async throws -> Bool {
    try await lane.run { hasher.verify(password, against: hash ?? decoy) && hash != nil }
  }

  /// Makes an attempt, after as long as earlier failures ask. Nil, or an error, is a failure.
  func attempt<Value>(_ counters: [Throttle.Counter], _ work: () async throws -> Value?)
    async throws -> Value?
  {
    let wait = try await turn(for: counters)
    var value: Value?
    defer { throttle.withLock { $0.end(counters, succeeded: value != nil, at: .now) } }
    if wait > .zero { try await Task.sleep(for: wait) }
    value = try await work()
    return value
  }

  /// Counts a request that anybody may make, and that costs something.
  func ration(for caller: Caller) async throws {
    _ = try await attempt(.asking(from: caller.address)) { Bool?.none }
  }

  private func turn(for counters: [Throttle.Counter]) async throws -> Duration {
    let (limit, isInLine) = (
      MonotonicTime.now + Self.patience,
      waiting.withLock { waiting in
        waiting += 1
        return waiting <= Self.waitingLimit
      }
    )
    defer { waiting.withLock { $0 -= 1 } }
    while true {
      if let wait = throttle.withLock({ $0.begin(counters, at: .now) }) { return wait }
      guard isInLine, .now < limit else {
        throw ServiceError(
          .rateLimited, "There are too many attempts from here. Try again in a few seconds.")
      }
      try await Task.sleep(for: .milliseconds(.random(in: 40...120)))
    }
  }
}
