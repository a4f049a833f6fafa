/// Simplifies a stroke, then rounds it with a Catmull-Rom spline, drawn as short lines. The spline
/// can leave the drawn path by more than the tolerance where a stroke turns sharply.
public struct ClassicSmoother: InkSmoother {
  /// How far, in pixels, a dropped point may lie from the simplified stroke.
  public var tolerance: Double
  /// How many straight lines draw each span of the spline. Less than 1 counts as 1.
  public var steps: Int
  /// How the points that the spline passes through are chosen.
  public var simplifier: Simplifier.Method
  /// The kind of curve that is drawn through those points.
  public var spline: CatmullRom

  /// Makes a smoother. The defaults suit a signature that is drawn on a screen.
  public init(
    tolerance: Double = 2, steps: Int = 4, simplifier: Simplifier.Method = .ramerDouglasPeucker,
    spline: CatmullRom = .uniform
  ) {
    self.tolerance = tolerance
    self.steps = steps
    self.simplifier = simplifier
    self.spline = spline
  }

  /// Smooths one stroke into straight lines. Nil for a stroke with no points.
  public func trace(_ stroke: Stroke, isCancelled: () -> Bool) -> SmoothedStroke? {
    let distinct = stroke.indices.filter {
      $0 == 0 || stroke[$0].position != stroke[$0 - 1].position
    }
    let kept = Simplifier(method: simplifier, tolerance: tolerance).kept(
      of: distinct.map { stroke[$0] }
    ).map { distinct[$0] }
    guard let first = kept.first, let last = kept.last else { return nil }
    let start = stroke[first].position
    guard kept.count > 2, !isCancelled() else {
      return SmoothedStroke(
        stroke: stroke, path: InkPath(start: start, segments: [.line(to: stroke[last].position)]),
        anchors: [last])
    }
    let steps = max(1, steps)
    let points = spline.sample(kept.map { stroke[$0].position }, steps: steps).dropFirst()
    let anchors = zip(kept, kept.dropFirst()).flatMap { from, to in
      (1...steps).map { from + (to - from) * $0 / steps }
    }
    return SmoothedStroke(
      stroke: stroke, path: InkPath(start: start, segments: points.map { .line(to: $0) }),
      anchors: anchors)
  }
}
