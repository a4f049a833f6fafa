import Foundation
import GearbusInk
import GearbusTestSupport

func stroke(_ pairs: (Double, Double)...) -> Stroke { pairs.map { InkPoint(x: $0, y: $1) } }

func distance(from point: InkVector, to polyline: [InkVector]) -> Double {
  zip(polyline, polyline.dropFirst() + polyline.suffix(1)).map {
    point.squaredDistance(toSegmentFrom: $0, to: $1)
  }.min()?.squareRoot() ?? .infinity
}

/// A wandering pen with changes of speed, corners, spikes, repeats and bad times.
func scribble(seed: UInt64, count: Int = 70) -> Stroke {
  var random = SeededGenerator(seed: seed)
  var x = 0.0
  var y = 0.0
  var time = 0.0
  var heading = 0.0
  var speed = 3.0
  var bend = 0.1
  return (0..<count).map { _ in
    switch Int.random(in: 0..<16, using: &random) {
    case 0: heading += .random(in: -3.2...3.2, using: &random)
    case 1: speed = exp(.random(in: -3...4.5, using: &random))
    case 2: bend = .random(in: -0.9...0.9, using: &random)
    case 3: return InkPoint(x: x, y: y, time: time - 30)
    case 4: return InkPoint(x: x + .random(in: -9...9, using: &random), y: y + 1)
    default: break
    }
    heading += bend
    x = x + speed * cos(heading)
    y = y + speed * sin(heading)
    time = time + .random(in: 0...30, using: &random)
    return InkPoint(x: seed % 2 == 0 ? x.rounded() : x, y: y, time: time)
  }
}

extension InkPath {
  /// Evenly in t, by de Casteljau's rule, which the fitter does not use.
  var samples: [InkVector] {
    var result = [start]
    var pen = start
    for segment in segments {
      for step in 1...48 {
        var points = [pen] + segment.points
        while points.count > 1 {
          points = zip(points, points.dropFirst()).map { $0 + ($1 - $0) * (Double(step) / 48) }
        }
        result += points
      }
      pen = segment.end
    }
    return result
  }

  /// The change of direction, in degrees, at each join and last from the end round to the start.
  var turns: [Double] {
    let hulls = zip([start] + segments.map(\.end), segments).map { [$0] + $1.points }
    return zip(hulls, hulls.dropFirst() + hulls.prefix(1)).map { before, after in
      let into = before[before.count - 1] - before[before.count - 2]
      let out = after[1] - after[0]
      return acos(min(1, into.dot(out) / (into.length * out.length))) * 180 / .pi
    }
  }

  /// How far it breaks each half of the fitter's promise. Not above zero if it keeps it.
  func breach(for stroke: Stroke, tolerance: Double) -> (missed: Double, strayed: Double) {
    let given = stroke.map(\.position)
    let fine = points(flatness: 0.001)
    let steps = Array(zip(given, given.dropFirst() + given.suffix(1)))
    let strayed = samples.map { point in
      steps.map {
        point.squaredDistance(toSegmentFrom: $0, to: $1).squareRoot()
          - max(tolerance, ($1 - $0).length / 6)
      }.min() ?? 0
    }
    return (
      (given.map { distance(from: $0, to: fine) }.max() ?? 0) - tolerance - 0.001,
      (strayed.max() ?? 0) - 1e-8
    )
  }
}
