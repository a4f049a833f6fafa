import Foundation
import GearbusDatabase

/// What one piece of a model costs.
struct Rates: Equatable {
  var day: Money?
  var week: Money?

  /// The cheapest mix of weeks and days that covers the loan, so a longer one never costs less.
  /// The limits on rates and years keep it far from overflow.
  func price(days: Int) -> Int64 {
    let (weeks, rest) = Int64(days).quotientAndRemainder(dividingBy: 7)
    let byDays = day.map { $0.minorUnits * Int64(days) }
    let byWeeks = week.map { $0.minorUnits * (weeks + (rest > 0 ? 1 : 0)) }
    let mixed = day.flatMap { day in week.map { $0.minorUnits * weeks + day.minorUnits * rest } }
    return [byDays, byWeeks, mixed].compactMap(\.self).min() ?? 0
  }
}

extension Period {
  /// Started days by the room's clock, so that a clock change neither adds nor drops one.
  /// Open-ended custody is not charged.
  func chargedDays(in zone: TimeZone) -> Int {
    guard let end = closedEnd else { return 0 }
    let span = end.in(zone).wallClock - start.in(zone).wallClock
    return max(1, Int((span + 86_399_999) / 86_400_000))
  }
}

extension BookingRecord {
  /// The largest total, which is also the largest integer that every JSON reader keeps exact.
  private static let totalLimit: Int64 = 1 << 53

  /// Works out and keeps the amounts. They are never worked out again for showing or printing.
  mutating func price(in zone: TimeZone) throws {
    chargedDays = period.chargedDays(in: zone)
    total = 0
    for index in lines.indices {
      let (amount, overflows) = lines[index].rates.price(days: chargedDays)
        .multipliedReportingOverflow(by: Int64(lines[index].quantity))
      guard !overflows, amount <= Self.totalLimit - total.minorUnits else {
        throw ServiceError.invalid(field: "lines", "would cost more than a booking can hold")
      }
      lines[index].amount = Money(minorUnits: amount)
      total.minorUnits += amount
    }
  }
}
