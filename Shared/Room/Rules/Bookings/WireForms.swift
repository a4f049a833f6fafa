import Foundation
import GearbusContracts
import GearbusMessaging

// Between a booking's record and what clients see of it.
extension Booking {
  package init(
    _ record: BookingRecord, of person: Person, in room: Room, at now: Timestamp, atRisk: Bool,
    gear: GearLookup
  ) throws {
    let bill = record.bill
    let zone = room.zone
    self.init(
      id: record.id, room: room.id, number: record.number, person: person.id,
      personName: person.name, renterType: person.renterType, status: record.status,
      statusReason: record.statusReason, from: record.period.start.in(zone),
      to: record.period.closedEnd?.in(zone), overdue: record.isOverdue(at: now), atRisk: atRisk,
      expiresAt: record.expiresAt?.in(zone), series: record.series, lesson: record.lesson,
      draw: record.draw,
      approvers: record.status == .requested ? record.approvers : nil,
      offeredUntil: record.offeredUntil?.in(zone), extensions: record.extensions,
      trainings: record.trainings, notes: record.notes,
      crew: record.crew?.isEmpty == false ? record.crew : nil, importedAt: record.importedAt,
      lines: try record.lines.map {
        Line($0, named: try $0.model.flatMap(gear.model)?.name ?? $0.text ?? "")
      },
      chargedDays: bill.chargedDays, currency: bill.currency, subtotal: bill.subtotal,
      discount: bill.discount, taxPercent: bill.taxPercent, tax: bill.tax, total: bill.total,
      deposit: bill.deposit, depositHeld: bill.depositHeld, fees: bill.fees,
      accruingFee: try record.accruingFee(in: room, at: now, gear: gear), paid: bill.paid,
      balance: record.balance,
      terms: Terms(
        extraDays: bill.extraDays, discountPercent: bill.discountPercent,
        discount: bill.discountAmount, deposit: bill.depositOverride, depositCap: bill.depositCap),
      version: record.version)
  }
}

extension Quote {
  package init(_ record: BookingRecord, given facts: BookingFacts) {
    let bill = record.bill
    self.init(
      lines: record.lines.map { Booking.Line($0, named: facts.name(of: $0)) },
      chargedDays: bill.chargedDays, currency: bill.currency, subtotal: bill.subtotal,
      discount: bill.discount, taxPercent: bill.taxPercent, tax: bill.tax, total: bill.total,
      deposit: bill.deposit)
  }
}

extension Booking.Line {
  fileprivate init(_ line: BookingRecord.Line, named name: String) {
    let rates = line.rates
    self.init(
      id: line.id, model: line.model, kind: line.kind, name: name, partOf: line.partOf,
      quantity: line.quantity, pieces: line.pieces.map(Booking.Piece.init), amount: line.amount,
      terms: Terms(
        dayRate: rates.day, weekRate: rates.week, price: rates.once, deposit: rates.deposit,
        lateFee: rates.lateFee, amount: line.amountOverride, perKit: line.perKit,
        pooled: line.isPooled))
  }
}

extension Booking.Piece {
  package init(_ piece: BookingRecord.Piece) {
    self.init(
      unit: piece.unit, tag: piece.tag, quantity: piece.quantity, stage: piece.stage,
      pinned: piece.pinned, prepped: piece.prepped, out: piece.out, returned: piece.returned,
      shelved: piece.shelved, lost: piece.lost, handOver: piece.handOver, lateFee: piece.lateFee,
      replacement: piece.replacement, tally: piece.tally, chargedDays: piece.chargedDays)
  }
}

extension BookingRecord.Piece {
  package init(_ piece: Booking.Piece) {
    self.init(
      unit: piece.unit, tag: piece.tag, quantity: piece.quantity, stage: piece.stage,
      pinned: piece.pinned, prepped: piece.prepped, out: piece.out, returned: piece.returned,
      shelved: piece.shelved, lost: piece.lost, handOver: piece.handOver, lateFee: piece.lateFee,
      replacement: piece.replacement, tally: piece.tally, chargedDays: piece.chargedDays)
  }
}

extension BookingRecord.Line {
  /// A line without terms keeps its amount.
  init(_ line: Booking.Line) {
    let terms = line.terms ?? .init(amount: line.amount, pooled: line.model != nil)
    self.init(
      id: line.id, model: line.model, kind: line.kind, text: line.model == nil ? line.name : nil,
      partOf: line.partOf, perKit: terms.perKit, isPooled: terms.pooled,
      rates: Rates(
        day: terms.dayRate, week: terms.weekRate, once: terms.price, deposit: terms.deposit,
        lateFee: terms.lateFee),
      amountOverride: terms.amount, amount: line.amount,
      pieces: line.pieces.map(BookingRecord.Piece.init))
  }
}

extension Bill {
  /// A booking without terms keeps its discount and its deposit.
  init(of booking: Booking) {
    let terms = booking.terms ?? .init(discount: booking.discount, deposit: booking.deposit)
    self.init(
      currency: booking.currency, taxPercent: booking.taxPercent, depositCap: terms.depositCap,
      calendarDays: booking.chargedDays - (terms.extraDays ?? 0), extraDays: terms.extraDays,
      discountPercent: terms.discountPercent, discountAmount: terms.discount,
      depositOverride: terms.deposit, subtotal: booking.subtotal, discount: booking.discount,
      tax: booking.tax, total: booking.total, deposit: booking.deposit, fees: booking.fees,
      paid: booking.paid, depositHeld: booking.depositHeld)
  }
}
