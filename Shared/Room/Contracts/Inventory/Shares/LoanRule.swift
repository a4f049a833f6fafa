import GearbusMessaging

/// Limits on one model or category, for everybody, a renter type or a class. The limits of the
/// room, a category and a model all hold. Among the rules for the same gear, each limit comes from
/// the borrower's class, or else from their renter type, or else from the rule for everybody.
public struct LoanRule: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<LoanRule>

  /// Who confirms a member's booking.
  public struct Approval: OpenEnum {
    /// Nobody has to: it is confirmed at once.
    public static let automatic = Approval(name: "automatic")
    /// One of the borrower's instructors, or those at the desk.
    public static let instructor = Approval(name: "instructor")
    /// Those at the desk.
    public static let staff = Approval(name: "staff")
    /// The values that this release knows. A later release may send others.
    public static let known = [automatic, instructor, staff]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// The model that it is for. A rule has either this or `category`.
  public var model: GearModel.ID?
  /// The category that it is for, whose models count together.
  public var category: String?
  /// Only for people of this renter type.
  public var renterType: String?
  /// Only for this class's students and instructors, during its term.
  public var forClass: RoomClass.ID?
  /// The most pieces that one person may have at one time, over all their bookings.
  public var mostAtOnce: Int?
  /// The longest loan. Bookings that follow one another count as one.
  public var longestLoanHours: Int?
  /// How long before its start a booking has to be made.
  public var noticeMinutes: Int?
  /// For how long one person may have any of the gear between Monday and Sunday.
  public var hoursPerWeek: Int?
  /// How often a loan may be made longer once it is out. Zero allows no extension.
  public var mostExtensions: Int?
  /// Who confirms a member's booking.
  public var approval: Approval?
  /// The name of a training that the borrower needs for the whole loan.
  public var training: String?
  /// How many of the model are kept for the class, until `keptUntil`.
  public var kept: Int?
  /// When what the class has not booked is released to everybody.
  public var keptUntil: Timestamp?
  /// The current name of `model`.
  public var modelName: String?
  /// The current name of `forClass`.
  public var className: String?
  /// Goes up with each change.
  public var version: Int
  /// Each of its limits in words for a borrower, such as `at most 2 at once`.
  public var words: [String]

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, model: GearModel.ID? = nil, category: String? = nil,
    renterType: String? = nil, forClass: RoomClass.ID? = nil, mostAtOnce: Int? = nil,
    longestLoanHours: Int? = nil, noticeMinutes: Int? = nil, hoursPerWeek: Int? = nil,
    mostExtensions: Int? = nil, approval: Approval? = nil, training: String? = nil,
    kept: Int? = nil, keptUntil: Timestamp? = nil, modelName: String? = nil,
    className: String? = nil, version: Int, words: [String] = []
  ) {
    self.id = id
    self.room = room
    self.model = model
    self.category = category
    self.renterType = renterType
    self.forClass = forClass
    self.mostAtOnce = mostAtOnce
    self.longestLoanHours = longestLoanHours
    self.noticeMinutes = noticeMinutes
    self.hoursPerWeek = hoursPerWeek
    self.mostExtensions = mostExtensions
    self.approval = approval
    self.training = training
    self.kept = kept
    self.keptUntil = keptUntil
    self.modelName = modelName
    self.className = className
    self.version = version
    self.words = words
  }

  /// The name of its model or category.
  public var gearName: String { modelName ?? category ?? "" }
}

/// The fields that adding and changing a rule share.
package protocol RuleFields {
  var mostAtOnce: Int? { get }
  var longestLoanHours: Int? { get }
  var noticeMinutes: Int? { get }
  var hoursPerWeek: Int? { get }
  var mostExtensions: Int? { get }
  var approval: LoanRule.Approval? { get }
  var training: String? { get }
  var kept: Int? { get }
  var keptUntil: RoomTime? { get }
}

extension RuleFields {
  func checkLimits() throws {
    for (value, range, field) in [
      (mostAtOnce, 1...GearModel.quantityLimit, "mostAtOnce"),
      (longestLoanHours, 1...100_000, "longestLoanHours"),
      (noticeMinutes, 0...525_600, "noticeMinutes"), (hoursPerWeek, 1...168, "hoursPerWeek"),
      (mostExtensions, 0...1000, "mostExtensions"), (kept, 1...GearModel.quantityLimit, "kept"),
    ] { try Check.range(value, range, field: field) }
    try Check.known(approval, field: "approval")
    try Check.line(training, field: "training")
  }
}
