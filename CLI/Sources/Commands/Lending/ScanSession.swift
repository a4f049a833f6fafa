import GearbusServiceHost

/// What has been scanned so far in one `gear scan`.
struct ScanSession {
  enum Mode: String {
    case `in`, shelve, prep, out
  }

  private let mode: Mode
  private let invocation: Invocation
  private var session: Session
  private var booking: Booking?
  /// The scans that counted at once.
  private var scanned: [GearUnit] = []
  /// Only with `out`.
  private(set) var loan: LoanScan?

  init(mode: Mode, booking number: String?, invocation: Invocation) async throws {
    self.mode = mode
    self.invocation = invocation
    session = try await Session(invocation)
    if let number { booking = try await session.booking(number) }
    if mode == .out { loan = try await LoanScan(for: booking, session, invocation) }
  }

  mutating func scan(_ line: String) async throws -> String {
    try await session.renewSignIn()
    guard var going = loan else { return try await line == "undo" ? undo() : take(line) }
    defer { loan = going }
    if line == "undo" { return try await going.undo(session) }
    if going.isAnswer(line) { return try await going.answer(line, session) }
    if line.hasPrefix("override ") {
      return try await going.setOverride(String(line.dropFirst(9)), session)
    }
    let found = try await session.client.call(LookUp(code: line))
    if let unit = found.unit { return try await going.scan(unit, session) }
    return try await going.scan(found.person.orNotFound("code", "is not known"), session)
  }

  mutating func finish() async throws -> String {
    guard let loan, !loan.isEmpty else { return "\(counted(scanned.count, "unit")) scanned." }
    try await session.renewSignIn()
    return try await loan.handOver(session).text
  }

  private mutating func take(_ code: String) async throws -> String {
    let found = try await session.client.call(LookUp(code: code))
    guard let unit = found.unit else {
      guard mode == .in, let card = found.person else {
        throw ServiceError(.invalid, "That is a person's card, not a tag.")
      }
      let balance = try? await session.client.call(GetBalance(person: card.id))
      return ([card.name] + card.remarks + (balance?.remarks ?? [])).joined(separator: " · ")
    }
    var remarks: [String] = []
    switch mode {
    case .in:
      if unit.booking == nil, let repair = unit.repairInWords {
        throw ServiceError(.conflict, "\(unit.tag) is not out: it is \(repair).")
      }
      let result = try await session.client.call(
        CheckIn(tags: [unit.tag], booking: booking?.id, at: session.earlierTime(invocation)))
      remarks = result.bookings.map(Self.progress) + result.warnings
    case .shelve:
      try await session.client.call(Shelve(tags: [unit.tag], booking: booking?.id))
      remarks = unit.location.map { [$0] } ?? []
    case .prep, .out:
      booking = try await session.client.call(
        PrepBooking(
          id: booking?.id ?? "", tags: [unit.tag], stock: [], override: invocation["override"]))
    }
    scanned.append(unit)
    return
      (["\(mode.rawValue) \(unit.tag)  \(unit.modelName)"] + remarks
      + [unit.conditionNote].compactMap(\.self)).joined(separator: " · ")
  }

  private mutating func undo() async throws -> String {
    guard let unit = scanned.last else {
      throw ServiceError(.conflict, "There is no scan to undo.")
    }
    try await session.client.call(UndoScan(tag: unit.tag))
    scanned.removeLast()
    return "undone \(unit.tag)"
  }

  private static func progress(of booking: Booking) -> String {
    let out = booking.lines.reduce(0) { $0 + $1.quantity(at: .out) }
    let assumed = booking.lines.compactMap { line in
      let quantity = line.pieces.reduce(0) { $0 + ($1.tally == .assumed ? $1.quantity : 0) }
      return quantity > 0 ? "\(quantity) × \(line.name)" : nil
    }
    let uncounted = assumed.isEmpty ? "" : " (\(assumed.joined(separator: ", ")) not counted)"
    let owed =
      out == 0 && booking.balance > 0 ? ", \(booking.currency.format(booking.balance)) to pay" : ""
    return
      "\(booking.title.lowercased()), \(booking.personName): \(out > 0 ? "\(out) still out" : "all back")\(uncounted)\(owed)"
  }
}
