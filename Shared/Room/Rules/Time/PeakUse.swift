import GearbusContracts
import GearbusMessaging

/// Finds the most that is in use at one moment.
package struct PeakUse {
  private var steps: [(at: Int64, change: Int)] = []

  package init() {}

  package mutating func add(_ quantity: Int, during period: Period) {
    steps.append((period.start.millisecondsSince1970, quantity))
    steps.append((period.end.millisecondsSince1970, -quantity))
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
