/// A way to turn a pen's samples into a path. The strokes have to pass `InkLimits.check`.
public protocol InkSmoother: Sendable {
  /// Smooths one stroke. Nil if it has no points. Once `isCancelled` returns true, the result may
  /// be cut short.
  func trace(_ stroke: Stroke, isCancelled: () -> Bool) -> SmoothedStroke?
}

extension InkSmoother {
  /// The smoothed path of a stroke, or nil if it has no points. A dot becomes a line of no length,
  /// which a round pen draws.
  public func smooth(_ stroke: Stroke) -> InkPath? { trace(stroke) { false }?.path }
}

/// A path together with the samples that it came from, which a pen needs for its widths.
public struct SmoothedStroke: Sendable {
  /// The samples as they were drawn, with their times and pressures.
  public var stroke: Stroke
  /// The lines and curves that were fitted to them.
  public var path: InkPath
  /// For each segment, the index in `stroke` of the sample at which it ends.
  public var anchors: [Int]

  /// Makes a smoother's result. `anchors` needs one index for each segment.
  public init(stroke: Stroke, path: InkPath, anchors: [Int]) {
    self.stroke = stroke
    self.path = path
    self.anchors = anchors
  }

  /// Finds the anchors itself, for a path that `FitSmoother` made elsewhere, such as in the
  /// service.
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
