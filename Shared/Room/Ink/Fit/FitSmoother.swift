/// Turns a stroke into few cubic Bézier curves and straight lines, which keep its corners and join
/// smoothly elsewhere.
///
/// At any tolerance, every sample lies within it of the curve, and the curve stays within
/// max(tolerance, gap / 6) of the polyline, where gap is the length of the step that it passes.
public struct FitSmoother: InkSmoother {
  /// One segment, and the sample and direction at which it ends. A corner has no direction.
  struct Piece {
    var segment: InkPath.Segment
    var end: Int
    var direction: InkVector?
  }

  /// The cosines of how far a line may head from the piece before it, which is too little to see,
  /// and from the pen at its end, where the next piece goes on in the line's direction.
  private static let joinCosine = 0.9995
  private static let onwardCosine = 0.995

  /// How far a sample may lie from the smoothed curve, in pixels.
  public var tolerance: Double

  /// Makes a smoother. A larger tolerance gives fewer and rounder curves.
  public init(tolerance: Double = 2) { self.tolerance = tolerance }

  /// Smooths one stroke. Nil if it has no points; once cancelled, the path may stop short.
  public func trace(_ stroke: Stroke, isCancelled: () -> Bool) -> SmoothedStroke? {
    let run = SampleRun(stroke)
    guard let start = run.points.first else { return nil }
    let pieces =
      run.count == 1
      ? [Piece(segment: .line(to: start), end: 0)] : pieces(of: run, isCancelled: isCancelled)
    return SmoothedStroke(
      stroke: stroke, path: InkPath(start: start, segments: pieces.map(\.segment)),
      anchors: pieces.map { run.places[$0.end] })
  }

  /// `longest` is the most samples in one piece, which keeps the time linear. `leaving` goes on
  /// from an earlier piece, and `isWhole` is false when more may follow.
  func pieces(
    of run: SampleRun, leaving: InkVector? = nil, longest: Int = 512, isWhole: Bool = true,
    isCancelled: () -> Bool = { false }
  ) -> [Piece] {
    // The rest of the tolerance is for rounding the numbers when they are written.
    let path = PenPath(
      run, tolerance: tolerance.isFinite ? max(0, tolerance) * 0.99 : 0, mayClose: isWhole)
    var fitter = PieceFitter(path)
    var pieces = [Piece]()
    var corner = 0
    for stop in path.stops {
      var last = Piece(
        segment: .line(to: run.points[corner]), end: corner,
        direction: corner == 0 ? leaving ?? path.seam : nil)
      while last.end < stop {
        guard !isCancelled() else { return pieces }
        last = longestPiece(
          after: last, within: corner...stop, upTo: min(stop, last.end + longest), fitter: &fitter)
        pieces.append(last)
      }
      corner = stop
    }
    return pieces
  }

  private func longestPiece(
    after previous: Piece, within stretch: ClosedRange<Int>, upTo limit: Int,
    fitter: inout PieceFitter
  ) -> Piece {
    let path = fitter.path
    let first = previous.end
    let leaving = previous.direction
    func direction(at end: Int) -> InkVector? {
      end < stretch.upperBound
        ? path.direction(at: end, between: stretch) : end == path.run.count - 1 ? path.seam : nil
    }
    func line(to end: Int) -> Piece? {
      guard let heading = (path.run.points[end] - path.run.points[first]).direction else {
        return nil
      }

      guard leaving.map({ $0.dot(heading) > Self.joinCosine }) ?? true,
        fitter.fitsLine(from: first, to: end)
      else { return nil }
      guard let onward = direction(at: end) else {
        return Piece(segment: .line(to: path.run.points[end]), end: end)
      }
      guard onward.dot(heading) > (end == stretch.upperBound ? Self.joinCosine : Self.onwardCosine)
      else { return nil }
      return Piece(segment: .line(to: path.run.points[end]), end: end, direction: heading)
    }
    func curve(to end: Int) -> Piece? {
      let arriving = direction(at: end)
      return fitter.curve(from: first, to: end, leaving: leaving, arriving: arriving).map {
        Piece(segment: .curve($0.first, $0.second, to: $0.end), end: end, direction: arriving)
      }
    }

    if limit == stretch.upperBound, let whole = line(to: limit) { return whole }
    guard let longest = Self.farthest(from: first, upTo: limit, curve) else {
      if let short = line(to: first + 1) { return short }
      let arriving = direction(at: first + 1)
      let step = fitter.step(from: first, leaving: leaving, arriving: arriving)
      return Piece(
        segment: .curve(step.first, step.second, to: step.end), end: first + 1, direction: arriving)
    }
    return line(to: longest.end) ?? longest
  }

  /// Finds the longest piece that fits, by doubling its length until that fails and then bisecting.
  private static func farthest(from first: Int, upTo limit: Int, _ attempt: (Int) -> Piece?)
    -> Piece?
  {
    var best = Piece?.none
    var good = first
    var bad = limit + 1
    var reach = 8
    while bad - good > 1 {
      let end = bad > limit ? min(limit, first + reach) : (good + bad) / 2
      if let piece = attempt(end) {
        best = piece
        good = end
        reach = reach * 2
      } else {
        bad = end
      }
    }
    return best
  }
}
