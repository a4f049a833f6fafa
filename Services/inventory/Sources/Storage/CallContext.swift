import GearbusDatabase
import GearbusRules

/// The transaction that stores work in, and the time and name that go on what they write.
struct CallContext {
  let transaction: Transaction
  let freed: Freed
  /// For a step that waited in a queue, when it happened.
  private(set) var now: Timestamp
  /// Nil for what the service does by itself.
  private(set) var author: Occasion.Author?
  /// That of the step at the desk which is being taken.
  private(set) var occasion: Occasion?
  /// Whether that step arrived late, or from somebody other than its author.
  private(set) var wasQueued = false
  /// Whether staff gave that step an earlier time.
  private(set) var isBackdated = false
  private(set) var isImport = false

  init(_ transaction: Transaction, by user: Identity?, freed: Freed = Freed()) {
    self.freed = freed
    self.transaction = transaction
    now = transaction.now
    author = user.map { .init(id: $0.id, username: $0.username) }
  }

  /// A step that was queued is judged as of the moment when it happened, and is its author's.
  func taking(_ occasion: Occasion) -> CallContext {
    var step = self
    step.occasion = occasion
    step.now = min(occasion.at ?? now, now)
    step.author = occasion.author ?? author
    step.wasQueued = step.now < now - DeskStep.clockSkew || step.author?.id != author?.id
    return step
  }

  func backdated(to time: Timestamp) -> CallContext {
    var step = self
    step.now = time
    step.isBackdated = true
    return step
  }

  var importing: CallContext {
    var context = self
    context.isImport = true
    return context
  }

  func stamp(in room: Room) -> Stamp { Stamp(at: now.in(room.zone), by: author?.username) }
}
