/// Drops the samples that lie within a tolerance of the segment between those that stay.
public struct Simplifier: Sendable {
  /// A struct, so that a later release can add a method.
  public struct Method: Hashable, Sendable {
    /// Splits at the farthest sample until all are near enough. It keeps the fewest.
    public static let ramerDouglasPeucker = Method(looksAhead: false)
    /// Goes on from each sample that stays as far as it can, up to 16 samples.
    public static let lang = Method(looksAhead: true)

    fileprivate let looksAhead: Bool
  }

  /// Ramer-Douglas-Peucker takes a long stroke in runs of this many points. It is quadratic at worst
  /// (many laps of one shape), and the runs keep the whole linear at the cost of a point each.
  static let runLength = 2048
  static let lookAhead = 16

  public var method: Method
  /// In pixels.
  public var tolerance: Double

  public init(method: Method = .ramerDouglasPeucker, tolerance: Double = 2) {
    self.method = method
    self.tolerance = tolerance
  }

  /// The samples that stay, with their times and pressures.
  public func simplify(_ stroke: Stroke) -> Stroke { kept(of: stroke).map { stroke[$0] } }

  /// Their places in the stroke.
  func kept(of stroke: Stroke) -> [Int] {
    guard stroke.count > 2 else { return Array(stroke.indices) }
    return stroke.withUnsafeBufferPointer { method.looksAhead ? lang($0) : split($0) }
  }

  private func split(_ points: UnsafeBufferPointer<InkPoint>) -> [Int] {
    [Int](unsafeUninitializedCapacity: points.count) { places, count in
      // The front of the buffer has what is kept. Its back is a stack, in place of recursion, of the
      // ends still to reach; no place is in both, so the two never meet.
      var (start, top, last) = (0, points.count, points.count - 1)
      (places[0], count) = (0, 1)
      while start < last {
        if top == points.count {
          top -= 1
          places[top] = min(start + Self.runLength, last)
        }
        let end = places[top]
        if let split = farthest(in: points, from: start, to: end) {
          top -= 1
          places[top] = split
        } else {
          (top, start) = (top + 1, end)
          places[count] = end
          count += 1
        }
      }
    }
  }

  private func lang(_ points: UnsafeBufferPointer<InkPoint>) -> [Int] {
    var (places, start) = ([0], 0)
    while start < points.count - 1 {
      var end = min(start + Self.lookAhead, points.count - 1)
      while farthest(in: points, from: start, to: end) != nil { end -= 1 }
      places.append(end)
      start = end
    }
    return places
  }

  /// The sample that is farthest from the segment, if any is beyond the tolerance.
  @inline(__always)
  private func farthest(in points: UnsafeBufferPointer<InkPoint>, from start: Int, to end: Int)
    -> Int?
  {
    let origin = points[start].position
    let span = points[end].position - origin
    let scale = span.dot(span) > 0 ? 1 / span.dot(span) : 0
    var (found, greatest, index) = (0, tolerance * tolerance, start &+ 1)
    while index < end {
      let offset = points[index].position - origin
      let along = offset.dot(span) * scale
      let gap = offset - span * (along > 0 ? (along < 1 ? along : 1) : 0)
      let distance = gap.dot(gap)
      if distance > greatest { (found, greatest) = (index, distance) }
      index &+= 1
    }
    return found == 0 ? nil : found
  }
}
