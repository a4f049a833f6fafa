import Foundation
import GearbusContracts
import GearbusMessaging

// What lateness costs.
extension BookingRecord {
  /// Started days since it was due. Within the grace there are none. If the room says so, the days
  /// on which it is closed are taken out of the calendar first.
  package func lateDays(in room: Room, at now: Timestamp) -> Int {
    guard now > period.end else { return 0 }
    let late = Period(start: period.end, end: now)
    let closed = room.lateFeeSkipsClosedDays == true ? room.timeOnClosedDays(during: late) : .zero
    guard now - closed > period.end + .minutes(room.graceMinutes) else { return 0 }
    return late.startedDays(in: room.zone, without: closed)
  }

  /// The late fee that gear which is out would cost if it came back now.
  package func accruingFee(in room: Room, at now: Timestamp, gear: GearLookup) throws -> Money {
    let days = status == .out ? lateDays(in: room, at: now) : 0
    guard days > 0 else { return 0 }
    return try lines.reduce(0) { sum, line in
      try line.pieces.filter { $0.stage == .out }.reduce(sum) {
        try $0 + lateFee(for: $1, on: line, days: days, in: room, gear: gear).amount
      }
    }
  }

  package func accruingFee(given facts: BookingFacts) throws -> Money {
    try accruingFee(in: facts.room, at: facts.now, gear: facts.gear)
  }

  func lateFee(for piece: Piece, on line: Line, days: Int, in room: Room, gear: GearLookup) throws
    -> (amount: Money, isCapped: Bool)
  {
    let full = (line.rates.lateFee ?? 0).times(days)
    guard full > 0 else { return (0, false) }
    let share = try room.lateFeeCapPercent.flatMap {
      try value(of: piece, on: line, gear: gear)?.percent($0)
    }
    let each = min(full, room.lateFeeCap ?? full, share ?? full)
    return (each.times(piece.quantity), each < full)
  }

  /// What losing one would cost, for a kit with its parts. Nil if nothing says.
  private func value(of piece: Piece, on line: Line, gear: GearLookup) throws -> Money? {
    let parts = try lines.filter { $0.partOf == line.id }.compactMap { part in
      try part.pieces.last.flatMap { try gear.value(of: $0, on: part) }?.times(part.perKit ?? 1)
    }
    let sum = try parts.reduce(gear.value(of: piece, on: line) ?? 0, +)
    return sum > 0 ? min(sum, .limit) : nil
  }
}

extension DeskStep {
  /// Charges the late fee that had run up on the booking, and that this step has ended without a
  /// return. With a reason to waive it, the ledger has both the fee and its reversal.
  @discardableResult
  package mutating func keepLateFee(endedOn booking: BookingRecord, waiver: String?) throws
    -> LedgerEntry.ID?
  {
    try keepLateFee(since: before.period.end, endedOn: booking, waiver: waiver)
  }

  /// The same for a change of the loan's end. Moving that back over an extension takes back the fee which
  /// the extension charged, since those days are late again and would be charged twice.
  package mutating func keepLateFee(changing booking: inout BookingRecord, waiver: String?) throws {
    var due = before.period.end
    if let earlier = booking.extensionFee, booking.period.end < min(due, facts.now),
      reverse(earlier.entry, note: "The extension was taken back") != nil
    {
      due = earlier.due
    }
    if let entry = try keepLateFee(since: due, endedOn: booking, waiver: waiver) {
      booking.extensionFee = .init(entry: entry, due: due)
    }
  }

  private mutating func keepLateFee(
    since due: Timestamp, endedOn booking: BookingRecord, waiver: String?
  ) throws -> LedgerEntry.ID? {
    var late = before
    late.period.end = due
    let ended = try late.accruingFee(given: facts) - booking.accruingFee(given: facts)
    let fee = charge(.lateFee, ended, note: "Late since \(due.in(facts.room.zone).dayAndMinute)")
    if let waiver, let fee { reverse(fee, note: "Waived: \(waiver.trimmed)") }
    return fee
  }
}
