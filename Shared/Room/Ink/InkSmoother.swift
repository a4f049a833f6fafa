/// A way to turn a pen's samples into a path. The strokes have to pass `InkLimits.check`.
public protocol InkSmoother: Sendable {
  /// Nil for a stroke with no points. Once `isCancelled` says so, the result may be cut short.
  func trace(_ stroke: Stroke, isCancelled: () -> Bool) -> SmoothedStroke?
}

extension InkSmoother {
  /// A dot becomes a line of no length, which a round pen draws. Nil for a stroke with no points.
  public func smooth(_ stroke: Stroke) -> InkPath? { trace(stroke) { false }?.path }
}

/// A path together with the samples that it came from, which a pen needs for its widths.
public struct SmoothedStroke: Sendable {
  public var stroke: Stroke
  public var path: InkPath
  /// For each segment, the place in the stroke of the sample at which it ends.
  public var anchors: [Int]

  public init(stroke: Stroke, path: InkPath, anchors: [Int]) {
    self.stroke = stroke
    self.path = path
    self.anchors = anchors
  }

  /// For a path that `FitSmoother` made elsewhere, and so whose segments end at samples.
  public init(stroke: Stroke, path: InkPath) {
    var place = 0
    let anchors = path.segments.map { segment in
      while place < stroke.count - 1 {
        place += 1
        if (stroke[place].position - segment.end).length < 0.01 { break }
      }
      return place
    }
    self.init(stroke: stroke, path: path, anchors: anchors)
  }
}
