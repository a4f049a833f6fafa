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
  private var person: Person?
  private var scanned: [GearUnit] = []

  init(mode: Mode, booking number: String?, invocation: Invocation) async throws {
    self.mode = mode
    self.invocation = invocation
    session = try await Session(invocation)
    if let number { booking = try await session.booking(number) }
    // Better now than after a hundred scans. The signature itself may be drawn in the meantime.
    guard mode == .out else { return }
    let room = try await session.room(invocation)
    _ = try invocation.period(in: room)
    if room.signatures { _ = try invocation.require("signature") }
    if let booking, booking.status != .confirmed, booking.status != .out {
      throw ServiceError(
        .conflict, "Booking \(booking.number) cannot be checked out: it is \(booking.status).")
    }
  }

  mutating func scan(_ code: String) async throws -> String {
    try await session.renewSignIn()
    guard code != "undo" else { return try await undo() }
    let found = try await session.client.call(LookUp(code: code))
    guard let unit = found.unit else {
      guard mode == .out, booking == nil, let card = found.person else {
        throw ServiceError(.invalid, "That is a person's card, not a tag.")
      }
      person = card
      return "for \(card.name)\(card.block.map { ", who is BLOCKED: \($0)" } ?? "")"
    }
    var remarks: [String] = []
    switch mode {
    case .in:
      let result = try await session.client.call(CheckIn(tags: [unit.tag], booking: booking?.id))
      remarks = result.bookings.map(Self.progress) + result.warnings
    case .shelve:
      try await session.client.call(Shelve(tags: [unit.tag], booking: booking?.id))
      remarks = unit.location.map { [$0] } ?? []
    case .prep:
      booking = try await session.client.call(
        PrepBooking(
          id: booking?.id ?? "", tags: [unit.tag], stock: [], override: invocation["override"]))
    case .out: try checkCanGoOut(unit)
    }
    scanned.append(unit)
    return
      (["\(mode.rawValue) \(unit.tag)  \(unit.modelName)"] + remarks
      + [unit.conditionNote].compactMap(\.self)).joined(separator: " · ")
  }

  mutating func finish() async throws -> String {
    guard mode == .out, !scanned.isEmpty else {
      return "\(counted(scanned.count, "unit")) scanned."
    }
    try await session.renewSignIn()
    let tags = scanned.map(\.tag)
    let override = invocation["override"]
    do {
      let signature = try invocation.signature()
      if let booking {
        return try await session.client.call(
          CheckOut(
            id: booking.id, tags: tags, signature: signature, add: invocation.has("add"),
            override: override)
        ).text
      }
      guard let person else { throw ServiceError(.invalid, "No borrower's card was scanned.") }
      let due = try await invocation.period(in: session.room(invocation)).to ?? .open
      return try await session.client.call(
        WalkUp(person: person.id, to: due, tags: tags, signature: signature, override: override)
      ).text
    } catch var error as ServiceError {
      error.message +=
        "\nNothing was handed over. The scanned tags, for `gear checkout` or `gear lend`:\n"
        + tags.joined(separator: " ")
      throw error
    }
  }

  private mutating func undo() async throws -> String {
    guard let unit = scanned.last else {
      throw ServiceError(.conflict, "There is no scan to undo.")
    }
    if mode != .out { try await session.client.call(UndoScan(tag: unit.tag)) }
    scanned.removeLast()
    return "undone \(unit.tag)"
  }

  /// What can be told at once. The service checks it all again at the end.
  private func checkCanGoOut(_ unit: GearUnit) throws {
    let places = booking?.lines.reduce(0) {
      $0 + ($1.model == unit.model ? $1.quantity(at: .held, .prepped) : 0)
    }
    let problem: String? =
      if scanned.contains(where: { $0.id == unit.id }) {
        "It has been scanned already."
      } else if unit.booking != nil {
        "It is already out."
      } else if !unit.condition.isLendable {
        "It is \(unit.condition)."
      } else if let places, !invocation.has("add"),
        scanned.count(where: { $0.model == unit.model }) >= places
      {
        "The booking has no\(places > 0 ? " more" : "") \(unit.modelName). --add would add it."
      } else { nil }
    if let problem { throw ServiceError(.conflict, problem) }
  }

  private static func progress(of booking: Booking) -> String {
    let out = booking.lines.reduce(0) { $0 + $1.quantity(at: .out) }
    let owed =
      out == 0 && booking.balance > 0 ? ", \(booking.currency.format(booking.balance)) to pay" : ""
    return
      "\(booking.title.lowercased()), \(booking.personName): \(out > 0 ? "\(out) still out" : "all back")\(owed)"
  }
}
