import Foundation
import GearbusContracts
import GearbusMessaging

/// A booking's money. The amounts are worked out when something that they depend on changes, and
/// never again for showing or printing.
package struct Bill: Codable, Equatable, Sendable {
  /// The largest amount, which is also the largest integer that every JSON reader keeps exact.
  package static let limit = Money(minorUnits: 1 << 53)

  package var currency: Currency
  package var taxPercent: Double
  package var depositCap: Money?
  package var calendarDays = 0
  /// Days that staff added, or below zero waived.
  package var extraDays: Int?
  package var discountPercent: Double?
  package var discountAmount: Money?
  package var depositOverride: Money?

  package var subtotal: Money = 0
  package var discount: Money = 0
  package var tax: Money = 0
  package var total: Money = 0
  package var deposit: Money = 0

  // The sums of its ledger entries.
  package var fees: Money = 0
  package var paid: Money = 0
  package var depositHeld: Money = 0

  package var chargedDays: Int { max(0, calendarDays + (extraDays ?? 0)) }
}

extension BookingRecord {
  /// A booking that was cancelled or declined costs nothing but its fees.
  package var balance: Money {
    (status == .cancelled || status == .declined ? 0 : bill.total) + bill.fees - bill.paid
  }

  /// Counts the days of a period that has changed. What is back already is not charged for more of them, nor
  /// with `keepsDays` for fewer.
  mutating func recountDays(in room: Room, keepsDays: Bool = false) {
    let old = bill.chargedDays
    bill.calendarDays = period.startedDays(in: room.zone)
    let new = bill.chargedDays
    changePieces { piece, _ in
      guard [.in, .shelved, .lost].contains(piece.stage) else { return }
      let days = piece.chargedDays ?? old
      piece.chargedDays = days < new || (keepsDays && days > new) ? days : nil
    }
  }

  package mutating func price() throws {
    func checked(_ amount: Int64, times quantity: Int, adding sum: Money) throws -> Money {
      let (product, overflows) = amount.multipliedReportingOverflow(by: Int64(quantity))
      // Half the limit, which leaves room for tax.
      guard !overflows, product <= Bill.limit.minorUnits / 2 - sum.minorUnits else {
        throw ServiceError.invalid(field: "lines", "would cost more than a booking can hold")
      }
      return Money(minorUnits: product)
    }
    var subtotal: Money = 0
    var deposit: Money = 0
    for (index, line) in lines.enumerated() {
      lines[index].amount =
        try line.amountOverride.map { try checked($0.minorUnits, times: 1, adding: subtotal) }
        ?? line.pieces.filter(\.stage.isCharged).reduce(0) { sum, piece in
          let each = line.rates.price(days: piece.chargedDays ?? bill.chargedDays)
          return try sum + checked(each, times: piece.quantity, adding: subtotal + sum)
        }
      subtotal += lines[index].amount
      deposit += try checked(
        line.rates.deposit?.minorUnits ?? 0, times: line.quantity, adding: deposit)
    }
    bill.subtotal = subtotal
    bill.discount = min(
      subtotal, subtotal.percent(bill.discountPercent ?? 0) + (bill.discountAmount ?? 0))
    bill.tax = (subtotal - bill.discount).percent(bill.taxPercent)
    bill.total = subtotal - bill.discount + bill.tax
    bill.deposit = bill.depositOverride ?? min(deposit, bill.depositCap ?? deposit)
  }
}
