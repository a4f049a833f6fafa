import GearbusMessaging

/// The words of one kind of mail. A name in braces, such as `{name}`, is filled in.
public struct MailText: Codable, Hashable, Sendable {
  /// The occasions on which a mail is sent without anybody asking.
  public struct Kind: OpenEnum {
    /// A booking has been confirmed, or its times have changed.
    public static let confirmation = Kind(name: "confirmation")
    /// A booking has been cancelled, or a request declined.
    public static let cancellation = Kind(name: "cancellation")
    /// Follows a check-out, with the signed agreement attached.
    public static let agreement = Kind(name: "agreement")
    /// Goes `DocumentSettings.dueSoonHours` before gear is due.
    public static let dueSoon = Kind(name: "due-soon")
    /// Goes when the grace period ends, and three more times at intervals of three days.
    public static let overdue = Kind(name: "overdue")
    /// The waiting list has made a booking, which its borrower has to accept by `{until}`.
    public static let offer = Kind(name: "offer")
    /// A draw has been confirmed. `{result}` says what became of each wish.
    public static let drawResult = Kind(name: "draw-result")
    /// Goes `DocumentSettings.trainingReminderDays` before a training record lapses.
    public static let trainingLapsing = Kind(name: "training-lapsing")
    /// Tells an instructor of a request on which they can decide.
    public static let approvalRequest = Kind(name: "approval-request")
    /// A problem that the borrower reported has been dealt with, and has an answer.
    public static let problemAnswer = Kind(name: "problem-answer")
    /// Has the link with which a new user chooses a password.
    public static let invitation = Kind(name: "invitation")
    /// Has the link with which a user replaces a forgotten password.
    public static let reset = Kind(name: "reset")
    /// The values that this release knows. A later release may send others.
    public static let known = [
      confirmation, cancellation, agreement, dueSoon, overdue, offer, drawResult, trainingLapsing,
      approvalRequest, problemAnswer, invitation, reset,
    ]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }

    /// Those that carry a secret link belong to no room, and are an admin's to edit.
    package var isForAccounts: Bool { self == .invitation || self == .reset }

    /// The names that its text can have in braces.
    public var placeholders: [String] {
      let booking = ["name", "room", "number", "from", "to", "gear", "total", "status"]
      return switch self {
      case .reset: ["username", "link"]
      case .invitation: ["name", "username", "link"]
      case .offer: booking + ["until", "link"]
      case .approvalRequest: booking + ["borrower", "link"]
      case .drawResult: ["name", "room", "draw", "place", "entrants", "result", "link"]
      case .trainingLapsing: ["name", "room", "training", "until"]
      case .problemAnswer: ["name", "room", "number", "problem", "answer", "link"]
      default: booking
      }
    }
  }

  /// The mail that these words are for.
  public var kind: Kind
  /// In a request, nil keeps it, and an empty one brings back the standard words.
  public var subject: String?
  /// Plain text. Nil and an empty one mean the same as for `subject`.
  public var body: String?
  /// Whether this kind is sent at all. In a request, nil keeps it.
  public var enabled: Bool?

  /// A change to one kind of mail. What is left out stays as it is.
  public init(kind: Kind, subject: String? = nil, body: String? = nil, enabled: Bool? = nil) {
    self.kind = kind
    self.subject = subject
    self.body = body
    self.enabled = enabled
  }

  static func check(_ texts: [MailText]?, forAccounts: Bool) throws {
    try Check.count(texts, 0...20, field: "texts")
    for (index, text) in (texts ?? []).enumerated() {
      let field = "texts[\(index)]"
      let kinds = Kind.known.filter { $0.isForAccounts == forAccounts }
      guard kinds.contains(text.kind) else {
        throw ServiceError.invalid(
          field: "\(field).kind", "must be one of \(kinds.map(\.name).joined(separator: ", "))")
      }
      try Check.line(text.subject, field: "\(field).subject")
      try Check.text(text.body, field: "\(field).body", maxLength: 10_000)
      for (words, part) in [(text.subject, "subject"), (text.body, "body")] {
        // A subject is kept in the list of deliveries, where no secret may stand.
        let known = text.kind.placeholders.filter { part == "body" || $0 != "link" }
        guard
          let unknown = words?.matches(of: /\{(\w+)\}/).first(where: {
            !known.contains(String($0.1))
          })
        else { continue }
        throw ServiceError.invalid(
          field: "\(field).\(part)",
          "has \(unknown.0), and can have \(known.map { "{\($0)}" }.joined(separator: " "))")
      }
      guard !forAccounts || text.body?.nonEmpty?.contains("{link}") != false else {
        throw ServiceError.invalid(field: "\(field).body", "must have {link}")
      }
    }
  }
}
