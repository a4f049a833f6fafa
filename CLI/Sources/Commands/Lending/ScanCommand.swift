import GearbusServiceHost

extension Command {
  static let scan = Command(
    "scan", ["in|shelve|prep|out", "[BOOKING]"],
    summary: "Read tag after tag from a scanner or the keyboard",
    details: """
      Each line is one tag, and gets one line of answer; a refusal rings the bell and goes on. `undo`
      takes back the last scan, and `done` or Ctrl-D ends. With in, shelve and prep, each scan counts at
      once. With out, the units are handed over at the end, against one signature. Without a BOOKING
      that is a walk-up loan: give --to, and scan the borrower's card too.
      """,
    options: [
      Option("to", "TIME", help: "when a walk-up loan is due"),
      Option("add", help: "add what is not on the booking, if it fits"),
    ] + Option.signing + [.override, .offline, .room],
    example: "gear scan out 12 --signature signature.json"
  ) { arguments in
    guard let mode = Scanner.Mode(rawValue: arguments.operands[0]) else {
      throw UsageError("Say what the scans are for: in, shelve, prep or out.")
    }
    let number = arguments.operands.dropFirst().first
    guard mode != .prep || number != nil else { throw UsageError("Give the BOOKING to prep.") }
    guard mode != .out || number != nil || arguments.has("to") else {
      throw UsageError("Give a BOOKING, or --to for a walk-up loan.")
    }
    guard arguments["signature"] != "-" else {
      throw UsageError("Standard input has the tags, so --signature has to be a file.")
    }
    var scanner = try await Scanner(mode: mode, booking: number, arguments: arguments)
    if Terminal.isInteractive { Terminal.print("Scan. `undo` takes one back, and `done` ends.") }
    var firstRefusal: ServiceError?
    while let code = readLine()?.trimmed, code != "done" {
      guard !code.isEmpty else { continue }
      do {
        Terminal.print(try await scanner.take(code))
      } catch let error as ServiceError {
        firstRefusal = firstRefusal ?? error
        if Terminal.isInteractive { Terminal.write([7]) }
        let field = error.details["field"]?.string.map { "`\($0)` " } ?? ""
        Terminal.print("REFUSED \(code): \(error.message.trimmingPrefix(field))")
      }
    }
    Terminal.print(try await scanner.finish())
    if let firstRefusal {
      throw ServiceError(
        firstRefusal.status, "Not every scan was taken. See the lines that say REFUSED.")
    }
  }
}

private struct Scanner {
  enum Mode: String {
    case `in`, shelve, prep, out
  }

  private let mode: Mode
  private let arguments: Arguments
  private var session: Session
  private var booking: Booking?
  private var person: Person?
  private var taken: [GearUnit] = []

  init(mode: Mode, booking number: String?, arguments: Arguments) async throws {
    self.mode = mode
    self.arguments = arguments
    session = try await Session(arguments)
    if let number { booking = try await session.booking(number) }
    // Better now than after a hundred scans. The signature itself may be drawn in the meantime.
    guard mode == .out else { return }
    let room = try await session.room(arguments)
    _ = try Values.period(arguments, in: room)
    if room.signatures { _ = try arguments.require("signature") }
    if let booking, booking.status != .confirmed, booking.status != .out {
      throw ServiceError(
        .conflict, "Booking \(booking.number) cannot be checked out: it is \(booking.status).")
    }
  }

  mutating func take(_ code: String) async throws -> String {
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
          id: booking?.id ?? "", tags: [unit.tag], stock: [], override: arguments["override"]))
    case .out: try checkCanGoOut(unit)
    }
    taken.append(unit)
    return
      (["\(mode.rawValue) \(unit.tag)  \(unit.modelName)"] + remarks
      + [unit.conditionNote].compactMap(\.self)).joined(separator: " · ")
  }

  mutating func finish() async throws -> String {
    guard mode == .out, !taken.isEmpty else { return "\(counted(taken.count, "unit")) scanned." }
    try await session.renewSignIn()
    let tags = taken.map(\.tag)
    let override = arguments["override"]
    do {
      let signature = try Drawings.signature(arguments)
      if let booking {
        return try await session.client.call(
          CheckOut(
            id: booking.id, tags: tags, signature: signature, add: arguments.has("add"),
            override: override)
        ).card
      }
      guard let person else { throw ServiceError(.invalid, "No borrower's card was scanned.") }
      let due = try await Values.period(arguments, in: session.room(arguments)).to ?? .open
      return try await session.client.call(
        WalkUp(person: person.id, to: due, tags: tags, signature: signature, override: override)
      ).card
    } catch var error as ServiceError {
      error.message +=
        "\nNothing was handed over. The scanned tags, for `gear checkout` or `gear lend`:\n"
        + tags.joined(separator: " ")
      throw error
    }
  }

  private mutating func undo() async throws -> String {
    guard let unit = taken.last else { throw ServiceError(.conflict, "There is no scan to undo.") }
    if mode != .out { try await session.client.call(UndoScan(tag: unit.tag)) }
    taken.removeLast()
    return "undone \(unit.tag)"
  }

  /// What can be told at once. The service checks it all again at the end.
  private func checkCanGoOut(_ unit: GearUnit) throws {
    let places = booking?.lines.reduce(0) {
      $0 + ($1.model == unit.model ? $1.quantity(at: .held, .prepped) : 0)
    }
    let problem: String? =
      if taken.contains(where: { $0.id == unit.id }) {
        "It has been scanned already."
      } else if unit.booking != nil {
        "It is already out."
      } else if !unit.condition.isLendable {
        "It is \(unit.condition)."
      } else if let places, !arguments.has("add"),
        taken.count(where: { $0.model == unit.model }) >= places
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
