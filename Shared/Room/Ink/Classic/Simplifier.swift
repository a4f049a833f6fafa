/// Drops the samples that lie within a tolerance of the segment between those that stay.
public struct Simplifier: Sendable {
  /// A way to choose the samples to keep. It is a struct so that a later release can add one.
  public struct Method: Hashable, Sendable {
    /// Splits at the farthest sample until all are near enough. It keeps the fewest.
    public static let ramerDouglasPeucker = Method(looksAhead: false)
    /// Lang's algorithm: from each kept sample, skips as far ahead as it can, up to 16 samples.
    public static let lang = Method(looksAhead: true)

    fileprivate let looksAhead: Bool
  }

  /// Ramer-Douglas-Peucker takes a long stroke in runs of this many points. It is quadratic at
  /// worst (many laps of one shape), and the runs keep the whole linear at the cost of a point
  /// each.
  static let runLength = 2048
  static let lookAhead = 16

  /// How the samples to keep are chosen.
  public var method: Method
  /// How far a dropped sample may lie from the simplified stroke, in pixels.
  public var tolerance: Double

  /// Makes a simplifier. A larger tolerance keeps fewer samples.
  public init(method: Method = .ramerDouglasPeucker, tolerance: Double = 2) {
    self.method = method
    self.tolerance = tolerance
  }

  /// The samples that stay, with their times and pressures.
  public func simplify(_ stroke: Stroke) -> Stroke {
    withKept(of: stroke) { places in
      Stroke(unsafeUninitializedCapacity: places.count) { points, count in
        for index in 0..<places.count {
          points.baseAddress?.advanced(by: index).initialize(to: stroke[places[index]])
        }
        count = places.count
      }
    }
  }

  /// The indices of the samples that stay.
  func kept(of stroke: Stroke) -> [Int] { withKept(of: stroke) { Array($0) } }

  @inline(__always)
  private func withKept<Value>(of stroke: Stroke, _ use: (UnsafeBufferPointer<Int>) -> Value)
    -> Value
  {
    withUnsafeTemporaryAllocation(of: Int.self, capacity: stroke.count) { places in
      stroke.withUnsafeBufferPointer { samples in
        guard !samples.isEmpty else { return use(UnsafeBufferPointer(start: nil, count: 0)) }
        let points = Coordinates(points: samples, tolerance: tolerance)
        places[0] = 0
        let count =
          method.looksAhead ? Self.lang(points, into: places) : Self.split(points, into: places)
        return use(UnsafeBufferPointer(start: places.baseAddress, count: count))
      }
    }
  }

  /// Returns how many it keeps. The front of `places` has those. Its back is a stack, in place of
  /// recursion, of the ends still to reach; no place is in both, so the two never meet.
  private static func split(_ points: Coordinates, into places: UnsafeMutableBufferPointer<Int>)
    -> Int
  {
    var count = 1
    var start = 0
    var top = places.count
    let last = places.count - 1
    while start < last {
      if top == places.count {
        top -= 1
        places[top] = min(start + runLength, last)
      }
      let end = places[top]
      if let split = points.farthest(from: start, to: end) {
        top -= 1
        places[top] = split
      } else {
        places[count] = end
        count = count + 1
        top = top + 1
        start = end
      }
    }
    return count
  }

  private static func lang(_ points: Coordinates, into places: UnsafeMutableBufferPointer<Int>)
    -> Int
  {
    var count = 1
    var start = 0
    while start < places.count - 1 {
      var end = min(start + lookAhead, places.count - 1)
      while points.farthest(from: start, to: end) != nil { end -= 1 }
      places[count] = end
      count = count + 1
      start = end
    }
    return count
  }
}

/// A stroke's samples, for the search that both methods spend their time in.
private struct Coordinates {
  let points: UnsafeBufferPointer<InkPoint>
  let tolerance: Double

  /// The first sample that is farthest from the segment, if any is beyond the tolerance.
  @inline(__always)
  func farthest(from start: Int, to end: Int) -> Int? {
    guard end &- start > 1 else { return nil }
    let origin = points[start].position
    let span = points[end].position - origin
    let reach = span.dot(span)
    // Distances are squared and times `reach`, which saves dividing. A loop's segment has no
    // length.
    let weight = reach + 1e-200
    var found = 0
    var greatest = tolerance * tolerance * weight
    var index = start &+ 1
    repeat {
      let offset = points[index].position - origin
      let across = offset.x * span.y - offset.y * span.x
      let along = offset.dot(span)
      var distance = across * across
      if _slowPath(along <= 0) {
        distance = offset.dot(offset) * weight
      } else if _slowPath(along > reach) {
        distance += (along - reach) * (along - reach)
      }
      found = distance > greatest ? index : found
      greatest = distance > greatest ? distance : greatest
      index &+= 1
    } while index < end
    return found == 0 ? nil : found
  }
}
