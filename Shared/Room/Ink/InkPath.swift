/// One smoothed stroke: a start, then lines and cubic Bézier curves.
public struct InkPath: Hashable, Sendable {
  /// One part of a path, which starts where the part before it ends.
  public enum Segment: Hashable, Sendable {
    /// A straight line to a point.
    case line(to: InkVector)
    /// A cubic Bézier curve: its two control points, and then its end.
    case curve(InkVector, InkVector, to: InkVector)

    /// The control points and the end.
    public var points: [InkVector] {
      switch self {
      case .line(let end): [end]
      case .curve(let first, let second, let end): [first, second, end]
      }
    }

    /// Where the segment ends, and so where the next one starts.
    public var end: InkVector {
      switch self {
      case .line(let end), .curve(_, _, let end): end
      }
    }
  }

  /// Where the pen touched down.
  public var start: InkVector
  /// The lines and curves from there on, in the order in which they are drawn.
  public var segments: [Segment]

  /// Makes a path from its start and its segments.
  public init(start: InkVector, segments: [Segment]) {
    self.start = start
    self.segments = segments
  }

  /// The corners of the smallest box that holds all the paths. Nil when there are none.
  public static func bounds(of paths: [InkPath]) -> (min: InkVector, max: InkVector)? {
    guard let first = paths.first?.start else { return nil }
    var low = first
    var high = first
    func cover(_ point: InkVector) {
      low = InkVector(x: min(low.x, point.x), y: min(low.y, point.y))
      high = InkVector(x: max(high.x, point.x), y: max(high.y, point.y))
    }
    for path in paths {
      cover(path.start)
      for (segment, curve) in zip(path.segments, path.curves) {
        cover(curve.end)
        if case .curve = segment { curve.extremes.forEach(cover) }
      }
    }
    return (low, high)
  }

  /// The path as a polyline that keeps within `flatness` pixels of it.
  public func points(flatness: Double = 0.1) -> [InkVector] {
    curves.reduce(into: [start]) { points, curve in
      let count = curve.chords(flatness: flatness)
      points += (1..<count).map { curve.point(at: Double($0) / Double(count)) } + [curve.end]
    }
  }

  /// How many `points` would give.
  package func pointCount(flatness: Double = 0.1) -> Int {
    curves.reduce(1) { $0 + $1.chords(flatness: flatness) }
  }

  /// The same shape, with each point moved by an affine function.
  public func mapped(_ move: (InkVector) -> InkVector) -> InkPath {
    InkPath(
      start: move(start),
      segments: segments.map { segment in
        switch segment {
        case .line(let end): .line(to: move(end))
        case .curve(let first, let second, let end):
          .curve(move(first), move(second), to: move(end))
        }
      })
  }

  var curves: [Bezier] {
    segments.indices.map { Bezier(segments[$0], from: $0 == 0 ? start : segments[$0 - 1].end) }
  }
}
