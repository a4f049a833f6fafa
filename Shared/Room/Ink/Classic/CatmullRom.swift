import Foundation

/// A Catmull-Rom spline, which passes through every point that it is given.
public struct CatmullRom: Hashable, Sendable {
  /// Gives every span the same weight, so a short one beside a long one can overshoot.
  public static let uniform = CatmullRom(power: 0)
  /// Weights each span by the square root of its length, so none makes a loop or a cusp.
  public static let centripetal = CatmullRom(power: 0.5)

  private let power: Double

  /// The points of the spline, `steps` to a span. No two points in a row may be equal. A loop's
  /// neighbours wrap around, so that its seam is as smooth as the rest.
  func sample(_ points: [InkVector], steps: Int) -> [InkVector] {
    let last = points.count - 1
    let isLoop = points.count > 3 && points[0] == points[last]
    var samples = [points[0]]
    samples.reserveCapacity(last * steps + 1)
    for span in 0..<last {
      let before = points[span > 0 ? span - 1 : isLoop ? last - 1 : 0]
      let start = points[span]
      let end = points[span + 1]
      let after = points[span + 1 < last ? span + 2 : isLoop ? 1 : last]
      let chord = end - start
      let leaving = tangent(own: chord, other: start - before)
      let arriving = tangent(own: chord, other: after - end)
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

  /// The tangent where a span meets another, scaled for the first. An open end is its own
  /// neighbour.
  private func tangent(own: InkVector, other: InkVector) -> InkVector {
    guard power > 0, other.length > 1e-9, own.length > 1e-9 else { return (own + other) * 0.5 }
    let ratio = pow(other.length / own.length, power)
    return (own * ratio + other * (1 / ratio)) * (1 / (1 + ratio))
  }
}
