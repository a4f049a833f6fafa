/// Smooths a stroke while it is being drawn, with `FitSmoother`'s guarantee.
///
/// Draw each segment that `append` returns once, and redraw only `tail` on every frame. The time
/// for a point does not depend on the stroke's length.
public struct LiveInk: Sendable {
  /// The most samples in one segment, and so a bound on the tail.
  private static let longestPiece = 48
  /// How many samples are added between two attempts to make segments final.
  private static let interval = 8

  /// The part that will never change. Nil before the first point.
  public private(set) var settled: InkPath?
  private let smoother: FitSmoother
  /// The samples that are not final yet, starting with the last one of `settled`.
  private var pending: Stroke = []
  private var direction: InkVector?
  private var untried = 0

  /// Starts an empty stroke. No sample will lie more than `tolerance` pixels from its curve.
  public init(tolerance: Double = 2) { smoother = FitSmoother(tolerance: tolerance) }

  /// Adds a sample, and returns the segments that have now become final. A sample that `InkLimits`
  /// would refuse is ignored.
  @discardableResult
  public mutating func append(_ point: InkPoint) -> [InkPath.Segment] {
    guard InkLimits.problem(with: point) == nil, point.position != pending.last?.position else {
      return []
    }
    if settled == nil { settled = InkPath(start: point.position, segments: []) }
    pending.append(point)
    untried += 1
    guard untried == Self.interval else { return [] }
    untried = 0
    // What comes next can still lengthen the last piece, and make a corner of the end of the one
    // before.
    let done = pieces().dropLast(2)
    guard let last = done.last else { return [] }
    pending.removeFirst(last.end)
    direction = last.direction
    settled?.segments += done.map(\.segment)
    return done.map(\.segment)
  }

  /// The rest, from the end of `settled` to the pen. It changes as points come.
  public var tail: InkPath? {
    pending.first.map {
      InkPath(
        start: $0.position,
        segments: pending.count == 1 ? [.line(to: $0.position)] : pieces().map(\.segment))
    }
  }

  /// The whole stroke so far: at pen up, the finished one.
  public var path: InkPath? {
    settled.map { InkPath(start: $0.start, segments: $0.segments + (tail?.segments ?? [])) }
  }

  /// How many samples are still fitted afresh.
  var unsettledCount: Int { pending.count }

  private func pieces() -> [FitSmoother.Piece] {
    smoother.pieces(
      of: SampleRun(pending), leaving: direction, longest: Self.longestPiece, isWhole: false)
  }
}
