/// A position or a displacement, in pixels with y down.
public struct InkVector: Hashable, Sendable {
  /// The distance to the right, in pixels.
  public var x: Double
  /// The distance downwards, in pixels.
  public var y: Double

  /// Makes a position or a displacement from its two coordinates.
  public init(x: Double, y: Double) {
    self.x = x
    self.y = y
  }

  package static func + (a: Self, b: Self) -> Self { Self(x: a.x + b.x, y: a.y + b.y) }
  package static func - (a: Self, b: Self) -> Self { Self(x: a.x - b.x, y: a.y - b.y) }
  package static func * (a: Self, factor: Double) -> Self { Self(x: a.x * factor, y: a.y * factor) }

  package func dot(_ other: Self) -> Double { x * other.x + y * other.y }

  package var length: Double { dot(self).squareRoot() }

  /// The unit vector in this direction. Nil for a vector of no length.
  var direction: Self? {
    let length = length
    return length > 1e-12 ? self * (1 / length) : nil
  }

  /// The squared distance to the segment, not to the line through it: a point beyond an end, such
  /// as the tip of a stroke that doubles back, is far from the segment and on the line.
  package func squaredDistance(toSegmentFrom start: Self, to end: Self) -> Double {
    let span = end - start
    let offset = self - start
    let length = span.dot(span)
    let along = length > 0 ? min(1, max(0, offset.dot(span) / length)) : 0
    let gap = offset - span * along
    return gap.dot(gap)
  }
}
