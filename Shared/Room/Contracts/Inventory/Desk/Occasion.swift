import GearbusMessaging

/// The circumstances of a step at the desk, for a client that may send it late, or more than once.
public struct Occasion: Codable, Hashable, Sendable {
  /// Who worked the desk.
  public struct Author: Codable, Hashable, Sendable {
    /// The desk worker's account.
    public var id: Account.ID
    /// Their username, for history and the hand-over to show.
    public var username: String

    /// Names the desk worker who did a step.
    public init(id: Account.ID, username: String) {
      self.id = id
      self.username = username
    }
  }

  /// How many days ago a step may have happened, unless staff send it.
  public static let dayLimit = 30

  /// Chosen by the client, and never used again. A step happens once, whoever sends it and however
  /// often: a repeat changes nothing, and gives the bookings as they are then. A later step can
  /// name the loan that this one makes, before it has heard of it, as `queued_` and this id.
  public var id: String
  /// When it happened, by the server's clock. Nil, or a time in the future, means now.
  public var at: Timestamp?
  /// Who did it. Nil means the caller. History also keeps who sent it.
  public var author: Author?
  /// The terms that the borrower was shown, which the agreement keeps.
  public var terms: String?
  /// The total that the borrower was shown, which the agreement keeps. It changes no price.
  public var total: Money?
  /// When that total was worked out. A walk-up loan starts then, if that was at most 10 minutes
  /// before, so that its price does not change while the borrower signs. With this and no `at`, the
  /// borrower is still there, and a step that comes to another total is refused.
  public var shownAt: Timestamp?

  /// Describes a step when it happens, so that it can be sent later.
  public init(
    id: String, at: Timestamp? = nil, author: Author? = nil, terms: String? = nil,
    total: Money? = nil, shownAt: Timestamp? = nil
  ) {
    self.id = id
    self.at = at
    self.author = author
    self.terms = terms
    self.total = total
    self.shownAt = shownAt
  }

  func validate() throws {
    try Check.name(id, field: "occasion.id", maxLength: 100)
    try Check.name(author?.id.description, field: "occasion.author.id", maxLength: 100)
    try Account.check(username: author?.username, field: "occasion.author.username")
    try Check.text(terms, field: "occasion.terms", maxLength: 50_000)
    try Check.range(total?.minorUnits, 0...(1 << 53), field: "occasion.total")
  }
}

/// A step at the desk that can wait in a queue while the room cannot be reached.
public protocol QueueableRequest: InventoryRequest {
  /// When and by whom the step was done, for a client that may send it late or twice.
  var occasion: Occasion? { get set }
}

extension CheckOut: QueueableRequest {}
extension WalkUp: QueueableRequest {}
extension CheckIn: QueueableRequest {}
extension ReportDamage: QueueableRequest {}
extension PassLoan: QueueableRequest {}

/// A step that staff can enter at its true, earlier time.
package protocol BackdatableRequest {
  var at: RoomTime? { get }
}

extension CheckOut: BackdatableRequest {}
extension WalkUp: BackdatableRequest {}
extension CheckIn: BackdatableRequest {}
extension PreviewCheckOut: BackdatableRequest {}

extension [String: String] {
  static let queueing = [
    "occasion": "when and by whom it was done, if it may be sent late or twice"
  ]
  static let backdating = ["at": "for staff: when it really happened, if that was earlier"]
}

extension Booking.ID {
  private static let queuedPrefix = "queued_"

  /// Stands for the loan that a step makes, until the room has given that an id.
  package init(madeBy occasion: Occasion) { self.init(Self.queuedPrefix + occasion.id) }

  /// The id of the step whose loan it stands for. Nil for an id that the room gave.
  package var queuedStep: String? {
    description.hasPrefix(Self.queuedPrefix)
      ? String(description.dropFirst(Self.queuedPrefix.count)) : nil
  }
}
