import Foundation
import GearbusInk
import Testing

private func fit(_ stroke: Stroke, tolerance: Double = 2) throws -> InkPath {
  try #require(FitSmoother(tolerance: tolerance).smooth(stroke))
}

private func circle(samples: Int) -> Stroke {
  (0...samples).map { step in
    let angle = 2 * Double.pi * Double(step % samples) / Double(samples)
    return InkPoint(x: 100 * cos(angle), y: 100 * sin(angle), time: Double(step) * 16)
  }
}

@Suite struct FitSmootherTests {
  @Test(arguments: 1...10 as ClosedRange<UInt64>, [0, 0.03, 0.5, 2, 40])
  func theWrittenPathKeepsItsBoundAtAnyTolerance(seed: UInt64, tolerance: Double) throws {
    let stroke = scribble(seed: seed, count: 40)
    let written = try #require(
      InkPath(
        svg: fit(stroke, tolerance: tolerance).svg(
          decimals: InkPath.decimals(forTolerance: tolerance))))
    let (missed, strayed) = written.breach(for: stroke, tolerance: tolerance)
    #expect(missed <= 0 && strayed <= 0)
  }

  @Test func theCheckOfTheBoundCatchesTheClassicMethod() throws {
    let box = stroke((0, 0), (100, 0), (200, 0), (200, 5), (200, 10), (100, 10), (0, 10))
    let (missed, strayed) = try #require(ClassicSmoother().smooth(box)).breach(
      for: box, tolerance: 2)
    #expect(missed > 0 && strayed > 0)
  }

  @Test(arguments: [7, 12, 200]) func aLoopIsKeptRoundWithASmoothSeam(samples: Int) throws {
    let path = try fit(circle(samples: samples))
    #expect(path.segments.last?.end == path.start && path.segments.count <= 6)
    #expect(path.turns.allSatisfy { $0 < 2 })
    // The polyline through 7 samples is 10 pixels inside.
    #expect(path.samples.allSatisfy { abs($0.length - 100) < 2.5 })
  }

  @Test(arguments: [
    (stroke((0, 0), (100, 0), (50, 0)), "M0 0 L100 0 L50 0"), (stroke((3, 4)), "M3 4 L3 4"),
    (stroke((3, 4), (3, 4), (3, 4)), "M3 4 L3 4"),
    (stroke((0, 0), (90, 9)), "M0 0 L90 9"),
    (stroke((0, 0), (0, 0), (30, 40), (30, 40), (0, 0)), "M0 0 L30 40 L0 0"),
    (
      [
        InkPoint(x: 0, y: 0, time: 9), InkPoint(x: 8, y: 0, time: 9), InkPoint(x: 0, y: 0, time: 2),
      ], "M0 0 L8 0 L0 0"
    ),
    (stroke((0, 0), (0, 200), (200, 200), (200, 0)), "M0 0 L0 200 L200 200 L200 0"),
  ])
  func tipsDotsAndLinesAreExact(stroke: Stroke, expected: String) throws {
    #expect(try fit(stroke).svg == expected)
  }

  @Test(arguments: [0.5, 1, 5, 20]) func aBoxDrawnSlowlyHasSquareCorners(step: Double) throws {
    let box = stride(from: 0.0, through: 600, by: step).map { way in
      InkPoint(x: min(max(way - 200, 0), 200), y: min(way, 200, 600 - way), time: way * 20)
    }
    #expect(try fit(box).svg == "M0 0 L0 200 L200 200 L200 0")
  }

  @Test func aTremblingLineIsOneLine() throws {
    #expect(
      try fit((0..<300).map { InkPoint(x: Double($0), y: Double($0 % 2)) }).segments.count == 1)
  }

  @Test func fiveThousandLapsKeepEveryCorner() throws {
    let lap = stroke((0, 0), (100, 0), (200, 0), (200, 100), (100, 100), (0, 100))
    #expect(try fit(Array(repeatElement(lap, count: 5000).joined())).segments.count == 19_999)
  }

  /// One stretch with no corner in it, which any work that grows with its length would never finish.
  @Test(.timeLimit(.minutes(2))) func aLongFastCoilFinishes() throws {
    let coil = (0..<30_000).map {
      InkPoint(x: 100 * cos(Double($0) / 2), y: 100 * sin(Double($0) / 2))
    }
    #expect(try fit(coil).turns.dropLast().allSatisfy { $0 < 2 })
  }

  @Test func timesShowWhereThePenWent() throws {
    // A pen that sweeps sideways as it swings up and down, sampled at even times.
    func pen(at time: Double) -> InkPoint {
      InkPoint(x: time * 0.3, y: 60 * sin(time / 50), time: time)
    }
    let sparse = stride(from: 0.0, through: 900, by: 45).map(pen)
    let truth = stride(from: 0.0, through: 900, by: 9).map { pen(at: $0).position }
    func error(_ polyline: [InkVector]) -> Double {
      truth.reduce(0) { $0 + distance(from: $1, to: polyline) }
    }
    let timed = try error(fit(sparse).points())
    let untimed = try error(fit(sparse.map { InkPoint(x: $0.x, y: $0.y) }).points())
    #expect(timed < untimed && untimed < error(sparse.map(\.position)))
  }
}
