import GearbusDatabase
import GearbusRules

/// The staff's inbox of offline steps that were refused, or came to another total than was signed for.
struct StepProblems {
  let context: CallContext
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let unitStore: UnitStore
  let history: HistoryStore
  let bookingStore: BookingStore
  let store: StepProblemStore

  /// Whether an error is the room's judgement of the step, and not of the way that it was sent.
  static func isRefusal(_ error: ServiceError) -> Bool {
    error.isRefusal && error.details["field"] != "idempotency-key"
  }

  func list(_ request: ListStepProblems) throws -> Page<StepProblem> {
    try store.page(request, in: roomStore.room(listedBy: request))
  }

  func settle(_ request: SettleStep) throws -> StepProblem {
    let problem = try store.problem(request.id).orNotFound("id", "names no step in the inbox")
    return try problem.settled == nil ? settle(problem, note: request.note.trimmed) : problem
  }

  /// The refused step that a request wants taken again.
  func step(for request: RetryStep) throws -> any DeskRequest {
    let problem = try store.problem(request.id).orNotFound("id", "names no step in the inbox")
    guard
      let step = try StepProblemStore.request(
        of: problem.id, override: request.override, in: context.transaction)
    else {
      let state =
        problem.isTaken
        ? "has been taken already"
        : problem.settled == nil ? "is for nobody whom the room knows" : "has been settled already"
      throw ServiceError(.conflict, "That step \(state).")
    }
    return step
  }

  /// Staff have put the books right by hand, so the step itself would do it twice.
  func requireNotSettled(_ occasion: Occasion) throws {
    guard let settled = try store.problem(.init(occasion.id))?.settled else { return }
    throw ServiceError(
      .conflict, "Staff settled this step on \(settled.at.day), so it is not taken any more.")
  }

  func note(_ refusal: ServiceError, of request: some DeskRequest) throws {
    guard let occasion = request.occasion,
      try OccasionStore(transaction: context.transaction).bookings(of: occasion.id) == nil,
      let room = try room(of: request)
    else { return }
    let earlier = try store.problem(.init(occasion.id))
    guard try earlier.map({ $0.settled == nil && $0.room == room.id }) ?? !store.isFull(room.id)
    else { return }
    let outline = request.outline
    let booking = try bookingStore.booking(outline.booking, in: room.id)
    let lastLoan = try outline.tags.first.flatMap(unitStore.unit(tagged:)).flatMap {
      try $0.booking ?? history.lastBooking(of: $0)
    }
    let borrower =
      try outline.person ?? (booking ?? bookingStore.booking(lastLoan, in: room.id))?.person
    let person = try personStore.first(where: "id = \(borrower) AND room = \(room.id)")
    let field = refusal.details["field"]?.string ?? ""
    let message =
      field.hasPrefix("tags[")
      ? refusal.message.trimmingPrefix("`\(field)` ") : refusal.message[...]
    var problem = problem(with: request, in: room, String(message))
    problem.booking = booking?.id
    problem.personName = outline.person == nil && booking == nil ? nil : person?.name
    problem.rule = refusal.details["rule"]?.string
    // A signature is kept only where erasing its person would find it.
    let isKept =
      try JSONValue(encoding: request)["signature"] ?? .null == .null
      || (person != nil && person?.erasedAt == nil)
    try store.save(problem, of: person?.id, request: isKept ? request : nil)
  }

  /// Ends the problem that a step had, unless its total is a new one.
  func noteTaken<Request: DeskRequest>(_ request: Request, as booking: Booking?) throws {
    guard let occasion = request.occasion else { return }
    if let booking, Request.Reply.self == Booking.self, let shown = occasion.total,
      shown != booking.total
    {
      let format = booking.currency.format
      guard occasion.at != nil || occasion.shownAt == nil else {
        throw ServiceError(
          .conflict,
          "The total has changed from \(format(shown)) to \(format(booking.total)) since it was shown."
        )
      }
      var problem = problem(
        with: request, in: try roomStore.room(booking.room),
        "Booking \(booking.number) was signed for \(format(shown)), and its total is \(format(booking.total))."
      )
      problem.booking = booking.id
      problem.personName = booking.personName
      problem.isTaken = true
      try store.save(problem, of: booking.person, request: Request?.none)
    } else if var problem = try store.problem(.init(occasion.id)) {
      problem.isTaken = true
      try settle(problem, note: "It was sent again, and taken.")
    }
  }

  private func problem<Request: DeskRequest>(
    with request: Request, in room: Room, _ message: String
  ) -> StepProblem {
    StepProblem(
      id: .init(request.occasion?.id ?? ""), room: room.id, operation: Request.route.name,
      done: (request.occasion.map(context.taking) ?? context).stamp(in: room),
      tags: request.outline.tags,
      message: message, isTaken: false)
  }

  @discardableResult
  private func settle(_ open: StepProblem, note: String) throws -> StepProblem {
    var problem = open
    problem.settled = context.stamp(in: try roomStore.room(problem.room))
    problem.note = note
    try store.settle(problem)
    return problem
  }

  /// For a step that names nothing which exists, the oldest room at whose desk its sender works.
  private func room(of request: some DeskRequest) throws -> Room? {
    if let id = try request.rooms(in: context.transaction).first { return try roomStore.room(id) }
    return try roomStore.all(where: "1 = 1 ORDER BY position").first {
      caller.user?.role(in: $0.id).worksDesk == true
    }
  }
}
