import GearbusMessaging

/// Something that a borrower says is wrong with gear that they have.
public struct ProblemReport: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<ProblemReport>

  /// The permanent id by which requests refer to it.
  public var id: ID
  /// The room that it belongs to.
  public var room: Room.ID
  /// The loan.
  public var booking: Booking.ID
  /// That booking's short number.
  public var number: Int
  /// The borrower.
  public var person: Person.ID
  /// Their current name, to show without a second call.
  public var personName: String
  /// The unit's tag, if it is about one.
  public var tag: String?
  /// What is wrong, in the borrower's words.
  public var note: String
  /// The picture that came with it, which `GetProblemPhoto` gives.
  public var photo: StoredFile.ID?
  /// When it was reported.
  public var reportedAt: Timestamp
  /// When it was dealt with, and by whom. Nil until then.
  public var settled: Stamp?
  /// What the room has answered, which the borrower can read.
  public var answer: String?
  /// Goes up with each change.
  public var version: Int

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    id: ID, room: Room.ID, booking: Booking.ID, number: Int, person: Person.ID, personName: String,
    tag: String? = nil, note: String, photo: StoredFile.ID? = nil, reportedAt: Timestamp,
    settled: Stamp? = nil, answer: String? = nil, version: Int
  ) {
    self.id = id
    self.room = room
    self.booking = booking
    self.number = number
    self.person = person
    self.personName = personName
    self.tag = tag
    self.note = note
    self.photo = photo
    self.reportedAt = reportedAt
    self.settled = settled
    self.answer = answer
    self.version = version
  }
}

/// Tells staff of a problem with gear that is out. A picture may be attached. The unit's condition
/// is for the desk to change.
public struct ReportProblem: InventoryRequest {
  /// The report, with its id.
  public typealias Reply = ProblemReport
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.reportProblem", access: .member, effect: .write,
    summary:
      "Tells staff of a problem with gear that is out, with the attached picture if there is one.")
  /// A valid request, which `gear describe` shows.
  public static let example = ReportProblem(
    booking: "bkg_1", tag: "CAM-001", note: "The battery door is loose")
  /// The most reports on one booking.
  public static let reportLimit = 20

  /// The loan, which must be out.
  public var booking: Booking.ID
  /// The unit, which must be out on it. Nil if it is about no one unit.
  public var tag: String?
  /// What is wrong.
  public var note: String

  /// Makes the request from its fields.
  public init(booking: Booking.ID, tag: String? = nil, note: String) {
    self.booking = booking
    self.tag = tag
    self.note = note
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.name(tag, field: "tag")
    try Check.note(note, field: "note")
    guard !note.trimmed.isEmpty else {
      throw ServiceError.invalid(field: "note", "must say what is wrong")
    }
  }
}

/// Marks a reported problem as dealt with.
public struct SettleProblem: InventoryRequest {
  /// The report as it is afterwards.
  public typealias Reply = ProblemReport
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.settleProblem", access: .desk, effect: .write,
    summary: "Marks a reported problem as dealt with.")
  /// A valid request, which `gear describe` shows.
  public static let example = SettleProblem(id: "prb_1", answer: "Bring it in for a swap")

  /// The report.
  public var id: ProblemReport.ID
  /// What to tell the borrower. Nil keeps an earlier answer.
  public var answer: String?

  /// Makes the request from its fields.
  public init(id: ProblemReport.ID, answer: String? = nil) {
    self.id = id
    self.answer = answer
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.note(answer, field: "answer")
  }
}

/// Lists reported problems, oldest first. A member sees only their own.
public struct ListProblems: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = ProblemReport
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<ProblemReport>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listProblems", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists reported problems; a member sees only their own.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListProblems(settled: false)

  /// The room to look in. Nil means the room of an id that is given, or else the oldest.
  public var room: Room.ID?
  /// Only this report.
  public var id: ProblemReport.ID?
  /// Only those on this booking.
  public var booking: Booking.ID?
  /// True lists those that are dealt with, false the others, and nil both.
  public var settled: Bool?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, id: ProblemReport.ID? = nil, booking: Booking.ID? = nil,
    settled: Bool? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.booking = booking
    self.settled = settled
    self.limit = limit
    self.cursor = cursor
  }
}

/// Gives a reported problem's picture as the attachment.
public struct GetProblemPhoto: InventoryRequest {
  /// The picture's name, type and size. Its bytes are the attachment.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.getProblemPhoto", access: .member, effect: .read,
    summary: "Gives a reported problem's picture as the attachment.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetProblemPhoto(id: "prb_1")

  /// The report.
  public var id: ProblemReport.ID

  /// Makes the request from its fields.
  public init(id: ProblemReport.ID) {
    self.id = id
  }
}
