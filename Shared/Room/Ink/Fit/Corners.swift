/// Finds the samples at which the pen turned on the spot.
///
/// Turning is measured over a few tolerances to each side, so that a trembling hand has no corners.
/// A sample that turns most in its neighbourhood is a corner if it nearly doubles back, or if it
/// turns far more than the stroke does beside it: in a round shape, even one drawn so fast that
/// each sample turns a lot, all turn alike.
struct Corners {
  /// The least turn that can be a corner, and the one that always is: about 57° and 110°.
  private static let leastTurn = 0.45
  private static let sureTurn = 1.35

  let run: SampleRun
  let reach: Double

  func find() -> [Int] {
    let last = run.count - 1
    guard last > 1 else { return [] }
    var turns = [Double](repeating: 0, count: run.count)
    for index in 1..<last { turns[index] = turn(at: index, reach: reach) }
    let shortestSide = reach * 0.85
    return (1..<last).filter { index in
      guard turns[index] > Self.leastTurn else { return false }
      let before = run.neighbour(of: index, reach: reach, toward: 0)
      let after = run.neighbour(of: index, reach: reach, toward: last)
      guard !(before + 1..<index).contains(where: { turns[$0] >= turns[index] }),
        !(index + 1..<after).contains(where: { turns[$0] > turns[index] })
      else { return false }
      // A hook as the pen lands or lifts is too small to have a corner.
      guard (run.points[index] - run.points[before]).length > shortestSide,
        (run.points[after] - run.points[index]).length > shortestSide
      else { return false }
      return isCorner(
        turning: turns[index], beside: max(turns[before], turns[after]),
        step: min(run.gap(after: index - 1), run.gap(after: index)))
    }
  }

  func isCorner(turning turn: Double, beside: Double, step: Double) -> Bool {
    // A right angle between two very long steps is a shape that was given by its corners.
    let isDrawnByCorners = step > reach * 12 && turn > 0.95
    return turn > Self.sureTurn || isDrawnByCorners
      || (turn > Self.leastTurn && beside < turn * 0.07)
  }

  /// One minus the cosine of the change of direction: 0 straight on, 1 at a right angle, 2 back.
  static func turn(from: InkVector, at: InkVector, to: InkVector) -> Double {
    let a = at - from
    let b = to - at
    let lengths = (a.dot(a) * b.dot(b)).squareRoot()
    return lengths > 0 ? 1 - a.dot(b) / lengths : 0
  }

  private func turn(at index: Int, reach: Double) -> Double {
    Self.turn(
      from: run.points[run.neighbour(of: index, reach: reach, toward: 0)], at: run.points[index],
      to: run.points[run.neighbour(of: index, reach: reach, toward: run.count - 1)])
  }
}
