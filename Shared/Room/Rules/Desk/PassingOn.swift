import Foundation
import GearbusContracts
import GearbusMessaging

// A loan goes from one borrower to another, and its gear does not cross the desk.
extension BookingRecord {
  /// Gives a new booking a place for all that is out on the old one, at its own borrower's rates.
  mutating func takeOver(from old: BookingRecord, given facts: BookingFacts) {
    lastLineID = old.lastLineID
    for var line in old.lines {
      line.pieces = line.pieces.filter { $0.stage == .out }.map {
        Piece(unit: $0.unit, tag: $0.tag, quantity: $0.quantity)
      }
      guard !line.pieces.isEmpty else { continue }
      let kit = lines.first { $0.id == line.partOf }
      let rates = line.model.flatMap { facts.models[$0] }.map(facts.rates) ?? .free
      line.rates = kit.map { rates.within(kit: $0.rates) } ?? rates
      line.partOf = kit?.id
      line.perKit = kit == nil ? nil : line.perKit
      line.amountOverride = nil
      lines.append(line)
    }
    joinRepeatedLines()
  }

  /// Taking such a hand-over back would put gear on the shelf that somebody has.
  package func requireCrossedDesk(in handOver: HandOver.ID?) throws {
    guard let handOver, handOver == takenOverIn else { return }
    throw ServiceError(
      .conflict,
      "Booking \(number) was passed on from another borrower, so its gear never was at the desk. Pass it back, or check it in."
    )
  }

  /// Ends the loan of all that is out, and its period if that has an end, so that two borrowers do not
  /// pay for the same days. A price that staff set for gear shrinks with the days.
  package mutating func passOn(in step: DeskStep) throws {
    changePieces { piece, _ in
      guard piece.stage == .out else { return }
      // Shelved, since no turnaround follows.
      piece.stage = .shelved
      piece.returned = step.stamp
      piece.tally = nil
    }
    guard period.closedEnd != nil else { return }
    let booked = max(1, bill.calendarDays)
    let now = step.facts.now
    period = Period(start: min(period.start, now - .milliseconds(1)), end: now)
    bill.calendarDays = period.startedDays(in: step.facts.room.zone)
    let share = 100 * Double(bill.calendarDays) / Double(booked)
    for index in lines.indices where lines[index].model != nil && lines[index].kind != .consumable {
      lines[index].amountOverride = lines[index].amountOverride?.percent(min(100, share))
    }
    try price()
  }
}
