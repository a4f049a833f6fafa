/// A cubic Bézier curve, for t from 0 to 1.
struct Bezier {
  var start: InkVector
  var first: InkVector
  var second: InkVector
  var end: InkVector

  func point(at t: Double) -> InkVector {
    let s = 1 - t
    return (start * s + first * (3 * t)) * (s * s) + (second * (3 * s) + end * t) * (t * t)
  }

  func velocity(at t: Double) -> InkVector {
    let s = 1 - t
    return (first - start) * (3 * s * s) + (second - first) * (6 * s * t) + (end - second)
      * (3 * t * t)
  }

  /// The stretch between two values of t, as a curve of its own.
  func part(from low: Double, to high: Double) -> Bezier {
    let a = point(at: low)
    let b = point(at: high)
    let third = (high - low) / 3
    return Bezier(
      start: a, first: a + velocity(at: low) * third, second: b - velocity(at: high) * third, end: b
    )
  }

  /// The length of the control polygon, which is never less than the curve's.
  var hullLength: Double {
    (first - start).length + (second - first).length + (end - second).length
  }

  /// How many equal steps of t keep within `flatness` of it. A chord misses by at most an eighth of
  /// the greatest acceleration times its time squared.
  func chords(flatness: Double) -> Int {
    let bend = max((start - first * 2 + second).length, (first - second * 2 + end).length)
    let needed = (0.75 * bend / flatness).squareRoot()
    return needed > 1 ? Int(min(needed, 65_536).rounded(.up)) : 1
  }

  /// The points within it at which x or y turns back.
  var extremes: [InkVector] {
    [\InkVector.x, \.y].flatMap { axis -> [Double] in
      let p = (first - start)[keyPath: axis]
      let q = (second - first)[keyPath: axis]
      let r = (end - second)[keyPath: axis]
      let a = p - 2 * q + r
      let half = q - p
      // In this form no root is lost when `a` is nearly zero. One that does not exist is NaN.
      let sum = -half - (half < 0 ? -1 : 1) * (half * half - a * p).squareRoot()
      return [sum / a, p / sum]
    }.filter { $0 > 0 && $0 < 1 }.map(point)
  }
}

extension Bezier {
  init(_ segment: InkPath.Segment, from start: InkVector) {
    switch segment {
    case .line(let end):
      self.init(
        start: start, first: start + (end - start) * (1 / 3), second: end - (end - start) * (1 / 3),
        end: end)
    case .curve(let first, let second, let end):
      self.init(start: start, first: first, second: second, end: end)
    }
  }
}
