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
      // What is left of a kit without a case goes as single pieces, and not at the kit's rate.
      let isBrokenUp =
        !line.isPooled
        && old.lines.contains {
          $0.partOf == line.id && $0.quantity { $0 == .in || $0 == .shelved } > 0
        }
      guard !line.pieces.isEmpty, !isBrokenUp else { continue }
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
    if period.closedEnd != nil {
      let (now, booked) = (step.facts.now, max(1, bill.calendarDays))
      period = Period(start: min(period.start, now - .milliseconds(1)), end: now)
      recountDays(in: step.facts.room, keepsDays: true)
      let unusedTime = max(0, 1 - Double(bill.calendarDays) / Double(booked))
      for (index, line) in lines.enumerated() where line.model != nil && line.quantity > 0 {
        let passed = Double(line.quantity { $0 == .out }) / Double(line.quantity)
        lines[index].amountOverride = line.amountOverride?.percent(100 * (1 - unusedTime * passed))
      }
      try price()
    }
    changePieces { piece, _ in
      guard piece.stage == .out else { return }
      // Shelved, since no turnaround follows.
      piece.stage = .shelved
      piece.returned = step.stamp
      piece.tally = nil
    }
  }
}
