import Foundation

/// An estimate of where the pen went between its samples: a spline through all of them, broken at
/// the corners. The fitter follows this, and not the polyline, which is what keeps fast ink round.
struct PenPath {
  /// A point that the curve should pass near.
  struct Mark {
    var point: InkVector
    /// How far along the path it lies.
    var distance: Double
    /// The squared distance that the curve may keep from it.
    var slack: Double
    /// The sample that it is, or follows.
    var sample: Int
  }

  let run: SampleRun
  let tolerance: Double
  /// The indices of the corners in order, followed by that of the last sample.
  let stops: [Int]
  /// The direction in which a closed stroke passes its seam, unless that is a corner.
  let seam: InkVector?
  private(set) var marks: [Mark] = []
  /// Each sample's place among the marks.
  private(set) var markOfSample: [Int] = []
  private let reach: Double

  init(_ run: SampleRun, tolerance: Double, mayClose: Bool) {
    self.run = run
    self.tolerance = tolerance
    reach = tolerance * 2
    let corners = Corners(run: run, reach: reach)
    stops = corners.find() + [run.count - 1]
    seam = mayClose ? Self.seam(of: run, corners: corners) : nil
    marks.reserveCapacity(run.count * 2)
    markOfSample.reserveCapacity(run.count)
    var start = 0
    for stop in stops {
      for index in start..<stop { addMarks(after: index, between: start...stop) }
      start = stop
    }
    addSample(run.count - 1)
  }

  /// How far the curve may be from the step that starts at a sample.
  func allowance(after index: Int) -> Double { max(tolerance, run.gap(after: index) / 6) }

  /// The direction of travel at a sample inside a stretch that has no corner.
  func direction(at index: Int, between ends: ClosedRange<Int>) -> InkVector {
    velocity(at: index, between: ends).direction ?? (run.points[index + 1] - run.points[index])
      .direction ?? InkVector(x: 1, y: 0)
  }

  /// The velocity of the parabola through the sample and a neighbour on each side. Each step is
  /// weighted by the square root of its length, as in the centripetal spline, and in part by its
  /// duration.
  private func velocity(at index: Int, between ends: ClosedRange<Int>) -> InkVector {
    let before = run.neighbour(of: index, reach: reach, toward: ends.lowerBound)
    let after = run.neighbour(of: index, reach: reach, toward: ends.upperBound)
    let into = run.points[index] - run.points[before]
    let out = run.points[after] - run.points[index]
    var first = into.length.squareRoot()
    var second = out.length.squareRoot()
    guard first > 0, second > 0 else { return InkVector(x: 0, y: 0) }
    // Where the pen took longer over a step, it had more time to turn in it.
    let ratio = run.duration(from: index, to: after) / run.duration(from: before, to: index)
    if ratio.isFinite {
      let lean = pow(min(4, max(0.25, ratio * first / second)), 0.4)
      first = first / lean
      second = second * lean
    }
    return (into * (second / first) + out * (first / second)) * (1 / (first + second))
  }

  private mutating func addSample(_ index: Int) {
    // Samples that lie far apart are all that is known of the pen there, so they are kept closer.
    let gap = min(
      index > 0 ? run.gap(after: index - 1) : .infinity,
      index < run.count - 1 ? run.gap(after: index) : .infinity)
    markOfSample.append(marks.count)
    add(run.points[index], within: closeness(gap: gap), sample: index)
  }

  /// The whole tolerance up to a gap of 6 tolerances, falling to about a third of it at 10.
  private func closeness(gap: Double) -> Double {
    tolerance * min(1, max(0.35, 2 - gap / max(6 * tolerance, 1e-9)))
  }

  private mutating func add(_ point: InkVector, within distance: Double, sample: Int) {
    marks.append(
      Mark(
        point: point, distance: marks.last.map { $0.distance + (point - $0.point).length } ?? 0,
        slack: distance * distance, sample: sample))
  }

  private mutating func addMarks(after index: Int, between ends: ClosedRange<Int>) {
    addSample(index)
    let start = run.points[index]
    let end = run.points[index + 1]
    let gap = run.gap(after: index)
    guard gap > tolerance * 3 else { return }
    let chord = (end - start) * (1 / 3)
    func handle(at sample: Int) -> InkVector? {
      if ends.lowerBound < sample, sample < ends.upperBound {
        return velocity(at: sample, between: ends) * (gap.squareRoot() / 3 * 1.1)
      }
      return sample == 0 || sample == run.count - 1 ? seam.map { $0 * (gap / 3) } : nil
    }
    let leaving = handle(at: index)
    let arriving = handle(at: index + 1)
    // A free end bends as little as it can.
    let first = leaving ?? arriving.map { chord + (chord - $0) * 0.5 } ?? chord
    let second = arriving ?? leaving.map { chord + (chord - $0) * 0.5 } ?? chord
    let curve = Bezier(start: start, first: start + first, second: end - second, end: end)
    let count = gap > tolerance * 8 ? 4 : gap > tolerance * 4 ? 3 : 2
    let limit = allowance(after: index) * 0.9
    for step in 1..<count {
      let t = Double(step) / Double(count)
      var point = curve.point(at: t)
      let bulge = point.squaredDistance(toSegmentFrom: start, to: end).squareRoot()
      if bulge > limit {
        let straight = start + (end - start) * t
        point = straight + (point - straight) * (limit / bulge)
      }
      // This is only an estimate, so the curve may keep farther from it than from a sample.
      add(point, within: closeness(gap: gap) * 1.5, sample: index)
    }
  }

  private static func seam(of run: SampleRun, corners: Corners) -> InkVector? {
    let last = run.count - 1
    let points = run.points
    guard last > 2, points[0] == points[last] else { return nil }
    let before = run.neighbour(of: last, reach: corners.reach, toward: 0)
    let after = run.neighbour(of: 0, reach: corners.reach, toward: last)
    let beside = max(
      Corners.turn(
        from: points[run.neighbour(of: before, reach: corners.reach, toward: 0)],
        at: points[before], to: points[0]),
      Corners.turn(
        from: points[0], at: points[after],
        to: points[run.neighbour(of: after, reach: corners.reach, toward: last)]))
    guard
      !corners.isCorner(
        turning: Corners.turn(from: points[before], at: points[0], to: points[after]),
        beside: beside, step: min(run.gap(after: 0), run.gap(after: last - 1))),
      let into = (points[0] - points[before]).direction,
      let out = (points[after] - points[0]).direction
    else { return nil }
    return (into + out).direction
  }
}
