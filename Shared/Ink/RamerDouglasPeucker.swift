/// Drops the points that lie within a tolerance of the segment between the points that stay.
package enum RamerDouglasPeucker {
  /// A long stroke is simplified in runs of this many points. The method is quadratic at worst
  /// (many laps of one shape), and the runs keep the whole linear at the cost of a point each.
  static let runLength = 2048

  package static func simplify(_ points: [InkVector], tolerance: Double) -> [InkVector] {
    guard points.count > 2 else { return points }
    var kept = [points[0]]
    for runStart in stride(from: 0, to: points.count - 1, by: runLength) {
      var start = runStart
      // The ends of the spans still to settle, nearest last: a stack in place of recursion.
      var ends = [min(runStart + runLength, points.count - 1)]
      while let end = ends.last {
        if let split = farthest(in: points, from: start, to: end, beyond: tolerance) {
          ends.append(split)
        } else {
          kept.append(points[end])
          start = ends.removeLast()
        }
      }
    }
    return kept
  }

  private static func farthest(
    in points: [InkVector], from start: Int, to end: Int, beyond tolerance: Double
  ) -> Int? {
    var (found, greatest): (Int?, Double) = (nil, tolerance * tolerance)
    let (a, b) = (points[start], points[end])
    var index = start + 1
    while index < end {
      let distance = points[index].squaredDistance(toSegmentFrom: a, to: b)
      if distance > greatest { (found, greatest) = (index, distance) }
      index += 1
    }
    return found
  }
}
