/// The uniform Catmull-Rom spline, which passes through every point that it is given.
package enum CatmullRom {
  /// The points of the spline, `steps` to a span. A loop's neighbours wrap around, so that its
  /// seam is as smooth as the rest; an open stroke's ends are their own neighbours.
  package static func sample(_ points: [InkVector], steps: Int) -> [InkVector] {
    guard points.count > 2 else { return points }
    let last = points.count - 1
    let isLoop = points.count > 3 && points[0] == points[last]
    var samples = [points[0]]
    samples.reserveCapacity(last * steps + 1)
    for span in 0..<last {
      let before = points[span > 0 ? span - 1 : isLoop ? last - 1 : 0]
      let (start, end) = (points[span], points[span + 1])
      let after = points[span + 1 < last ? span + 2 : isLoop ? 1 : last]
      let (leaving, arriving) = ((end - before) * 0.5, (after - start) * 0.5)
      let chord = end - start
      let square = chord * 3 - leaving * 2 - arriving
      let cube = leaving + arriving - chord * 2
      for step in 1..<steps {
        let t = Double(step) / Double(steps)
        samples.append(start + (leaving + (square + cube * t) * t) * t)
      }
      samples.append(end)
    }
    return samples
  }
}
