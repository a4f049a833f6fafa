import GearbusDatabase
import GearbusRules

/// What a write has changed that may help somebody on the waiting list. While nobody waits, it notes nothing.
final class Freed {
  /// The entries that deserve another look.
  struct News {
    /// The models of which bookings may have let some go.
    var models: Set<String> = []
    var people: Set<Person.ID> = []
    /// The ids of the other things that have changed, by their kind.
    var changed: [String: Set<String>] = [:]
    /// Those whose settings, rules, classes or draws have changed, which can help anybody.
    var rooms: Set<String> = []
    var isDue = false

    var isEmpty: Bool {
      rooms.isEmpty && models.isEmpty && people.isEmpty && changed.isEmpty && !isDue
    }
  }

  /// Changes that help only those who wait for the same gear, or only one person.
  private static let narrowKinds = [
    GearUnit.noun, GearModel.noun, Repair.noun, Person.noun, TrainingRecord.noun,
  ]
  /// Changes that free no gear, and lift no rule, beyond what the bookings that they touch tell.
  private static let idleKinds = [
    BookingRecord.noun, "handOver", "entry", StockTake.noun, WaitlistRecord.noun,
    DrawEntryRecord.noun, ProblemReport.noun,
  ]

  private(set) var isWatched = false
  private var news = News()
  private var seenChanges = 0

  init() {}

  init(watching transaction: Transaction) throws {
    let first: Timestamp? = try transaction.first(
      "SELECT due FROM waitlist WHERE \(.all("due IS NOT NULL", transaction.room.map { "room || '' = \($0)" })) ORDER BY due LIMIT 1"
    ) { try $0["due"] }
    isWatched = first != nil
    news.isDue = first.map { $0 <= transaction.now } ?? false
    seenChanges = transaction.changeCount
  }

  /// For a booking that is about to change, while its old holds still stand.
  func note(_ booking: BookingRecord, in transaction: Transaction) throws {
    guard isWatched else { return }
    news.people.insert(booking.person)
    news.models.formUnion(
      try transaction.rows("SELECT model FROM holds WHERE booking = \(booking.id)") {
        try $0["model"]
      })
  }

  /// All that has happened since it was last asked.
  func take(from transaction: Transaction) -> News {
    for change in transaction.changes(after: seenChanges)
    where !Self.idleKinds.contains(change.kind) {
      if Self.narrowKinds.contains(change.kind) {
        news.changed[change.kind, default: []].insert(change.id)
      } else if let room = change.room {
        news.rooms.insert(room)
      }
    }
    seenChanges = transaction.changeCount
    defer { news = News() }
    return news
  }
}
