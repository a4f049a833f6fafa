import Foundation
import GearbusInk

// `gearbus-ink simplify|fit|classic|live FILE` works on packed ink on one core, at 2 pixels, and
// prints millions of points a second.

func live(_ stroke: Stroke) -> Int {
  var ink = LiveInk()
  for point in stroke { ink.append(point) }
  return ink.path?.segments.count ?? 0
}

let work: (Stroke) -> Int =
  switch CommandLine.arguments[1] {
  case "simplify": { Simplifier().simplify($0).count }
  case "fit": { FitSmoother().smooth($0)?.segments.count ?? 0 }
  case "classic": { ClassicSmoother().smooth($0)?.segments.count ?? 0 }
  default: live
  }
let strokes = try PackedInk.unpack(Array(Data(contentsOf: URL(filePath: CommandLine.arguments[2]))))
let points = strokes.reduce(0) { $0 + $1.count }
let start = ContinuousClock.now
var rounds = 0
while ContinuousClock.now - start < .milliseconds(500) {
  precondition(strokes.allSatisfy { work($0) > 0 })
  rounds += 1
}
print(Double(points * rounds) / ((ContinuousClock.now - start) / .microseconds(1)))
