import GearbusContracts
import GearbusMessaging

/// Finds the most that is in use at one moment.
package struct PeakUse {
  private var steps: [(at: Int64, change: Int)] = []

  package init() {}

  package mutating func add(_ quantity: Int, during period: Period) {
    add(quantity, from: period.start.millisecondsSince1970, to: period.end.millisecondsSince1970)
  }

  /// The times are in milliseconds since 1970.
  package mutating func add(_ quantity: Int, from start: Int64, to end: Int64) {
    steps.append((start, quantity))
    steps.append((end, -quantity))
  }

  /// The times at which more than this is in use, in order.
  package func periods(above limit: Int) -> [Period] {
    var periods = [Period]()
    var level = 0
    for step in steps.sorted(by: <) {
      let time = Timestamp(millisecondsSince1970: step.at)
      let wasAbove = level > limit
      level += step.change
      if level > limit, !wasAbove {
        periods.append(Period(start: time, end: Period.never))
      } else if wasAbove, level <= limit, !periods.isEmpty {
        periods[periods.count - 1].end = time
      }
    }
    return periods
  }

  package var peak: Int {
    var level = 0
    var peak = 0
    // At one moment, what ends sorts before what starts.
    for step in steps.sorted(by: <) {
      level += step.change
      peak = max(peak, level)
    }
    return peak
  }
}
