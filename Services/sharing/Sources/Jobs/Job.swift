import GearbusDatabase

/// Work that must not be lost. It is stored as JSON, in which the cases and their labels are keys.
enum Job: Codable, Sendable {
  case mail(MailRecord)
  case webhook(id: Webhook.ID, body: String)
  case agreement(HandOver.ID)
  /// Looks at a booking for what its borrower should be told.
  case examine(Booking.ID)
  /// Finds whom one of auth's links is for.
  case accountLink(String)
  case erasePerson(Person.ID)
  case eraseAccount(Account.ID)

  static let mailLane = "email"

  /// Jobs of one lane run one at a time, so that a slow mail server or webhook delays no others.
  var lane: String {
    switch self {
    case .mail: Self.mailLane
    case .webhook(let id, _): id.description
    case .agreement: "agreement"
    case .examine, .accountLink, .erasePerson, .eraseAccount: "notices"
    }
  }

  var examined: Booking.ID? { if case .examine(let id) = self { id } else { nil } }

  /// Whether it depends on somebody else's server, and so may have to be given up.
  var isExternal: Bool {
    switch self {
    case .mail, .webhook: true
    case .agreement, .examine, .accountLink, .erasePerson, .eraseAccount: false
    }
  }
}

/// How an attempt that worked leaves its job.
enum JobOutcome: Sendable {
  /// The job is deleted.
  case done
  /// The job stays in the list of deliveries.
  case delivered(QueuedDelivery.State)
  case again(Timestamp)
}

/// What a job writes once its slow part is over. It commits with the job's end, so it happens once.
typealias JobCompletion = @Sendable (Transaction) throws -> JobOutcome

/// An attempt that the other side refused, or that did not reach it.
struct DeliveryFailure: Error {
  var reason: String
  /// Whether trying again would not help.
  var isFinal = false
}
