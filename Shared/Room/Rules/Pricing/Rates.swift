import Foundation
import GearbusContracts
import GearbusMessaging

/// What one piece on a line costs, as it was when the line was made.
package struct Rates: Codable, Equatable, Sendable {
  package var day: Money?
  package var week: Money?
  /// Whatever the length of the loan.
  package var once: Money?
  package var deposit: Money?
  /// For each late day.
  package var lateFee: Money?

  /// The cheapest mix of weeks and days that covers the loan, so a longer one never costs less.
  /// The limits on rates and years keep it from overflowing.
  package func price(days: Int) -> Int64 {
    let (weeks, rest) = Int64(days).quotientAndRemainder(dividingBy: 7)
    let byDays = day.map { $0.minorUnits * Int64(days) }
    let byWeeks = week.map { $0.minorUnits * (weeks + (rest > 0 ? 1 : 0)) }
    let mixed = day.flatMap { day in week.map { $0.minorUnits * weeks + day.minorUnits * rest } }
    return ([byDays, byWeeks, mixed].compactMap(\.self).min() ?? 0) + (once?.minorUnits ?? 0)
  }

  var isPriced: Bool { day != nil || week != nil || once != nil }

  /// What a kit states for itself stands in place of its parts'.
  package func within(kit: Rates) -> Rates {
    var rates = kit.isPriced ? Rates() : self
    rates.deposit = kit.deposit == nil ? deposit : nil
    rates.lateFee = kit.lateFee == nil ? lateFee : nil
    return rates
  }
}

extension Rates {
  /// No charge at all.
  package static let free = Rates()

  package init(of model: GearModel, priceClass: String?, in room: Room) {
    let own = model.classRates.first { $0.priceClass == priceClass }
    (day, week, once) =
      own.map { ($0.dayRate, $0.weekRate, $0.price) } ?? (
        model.dayRate, model.weekRate, model.price
      )
    deposit = model.deposit
    lateFee = model.lateFee ?? (room.lateFeePercent > 0 ? day?.percent(room.lateFeePercent) : nil)
  }
}

extension GearModel.PartRates {
  /// Nil for a kit that has a rate of its own, or whose parts have none, and for any other model.
  package init?(of kit: GearModel, priceClass: String?, in room: Room, gear: GearLookup) throws {
    guard !kit.contents.isEmpty, !Rates(of: kit, priceClass: priceClass, in: room).isPriced else {
      return nil
    }
    let parts = try kit.contents.compactMap { content in
      try gear.model(content.model).map {
        (Rates(of: $0, priceClass: priceClass, in: room), content.quantity)
      }
    }
    func sum(if isStated: (Rates) -> Bool, _ amount: (Rates) -> Int64) -> Money? {
      parts.map(\.0).contains(where: isStated)
        ? parts.map { Money(minorUnits: amount($0)).times($1) }.total : nil
    }
    self.init(
      dayRate: sum(if: { $0.day != nil }) { $0.price(days: 1) - $0.price(days: 0) },
      weekRate: sum(if: { $0.week != nil }) { $0.price(days: 7) - $0.price(days: 0) },
      price: sum(if: { $0.once != nil }) { $0.price(days: 0) })
    guard self != Self() else { return nil }
  }
}

extension Money {
  /// To four decimals of a percent, in integers, with halves rounded up.
  package func percent(_ percent: Double) -> Money {
    let (share, rest) = Int64(1_000_000).dividingFullWidth(
      minorUnits.multipliedFullWidth(by: Int64((percent * 10_000).rounded())))
    return Money(minorUnits: share + (rest >= 500_000 ? 1 : 0))
  }

  /// Held at `Money.limit`.
  package func times(_ count: Int) -> Money {
    let (product, overflows) = minorUnits.multipliedReportingOverflow(by: Int64(count))
    return overflows ? .limit : min(Money(minorUnits: product), .limit)
  }
}
