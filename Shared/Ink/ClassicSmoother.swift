/// Simplifies a stroke by Ramer-Douglas-Peucker, then rounds it with a uniform Catmull-Rom spline.
/// The spline can leave the drawn path by more than the tolerance where a stroke turns sharply.
public struct ClassicSmoother: Sendable {
  /// How far, in pixels, a dropped point may lie from the simplified stroke.
  public var tolerance: Double
  /// Lines to a span of the spline.
  public var steps: Int

  public init(tolerance: Double = 2, steps: Int = 4) {
    self.tolerance = tolerance
    self.steps = steps
  }

  /// A dot becomes a line of no length, which a round pen draws. Nil for a stroke with no points.
  public func smooth(_ stroke: Stroke) -> InkPath? {
    var points: [InkVector] = []
    for sample in stroke where sample.position != points.last { points.append(sample.position) }
    guard let start = points.first else { return nil }
    let simplified = RamerDouglasPeucker.simplify(points, tolerance: tolerance)
    let rest = CatmullRom.sample(simplified, steps: max(1, steps)).dropFirst()
    return InkPath(start: start, segments: (rest.isEmpty ? [start] : rest).map { .line(to: $0) })
  }
}
