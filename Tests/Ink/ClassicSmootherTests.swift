import Foundation
import GearbusInk
import GearbusTestSupport
import Testing

private func points(_ pairs: [(Double, Double)]) -> [InkVector] {
  pairs.map { InkVector(x: $0, y: $1) }
}

private func smooth(_ pairs: [(Double, Double)]) -> [InkVector] {
  let path = ClassicSmoother().smooth(pairs.map { InkPoint(x: $0, y: $1) })
  return path.map { [$0.start] + $0.segments.flatMap(\.points) } ?? []
}

/// The textbook's recursive form.
private func slowSimplify(_ points: ArraySlice<InkVector>) -> [InkVector] {
  guard let first = points.first, let last = points.last, points.count > 2 else {
    return Array(points)
  }
  let distances = points.map { $0.squaredDistance(toSegmentFrom: first, to: last) }
  guard let greatest = distances.max(), greatest > 4,
    let offset = distances.firstIndex(of: greatest)
  else { return [first, last] }
  let split = points.startIndex + offset
  return slowSimplify(points[...split]).dropLast() + slowSimplify(points[split...])
}

@Suite struct ClassicSmootherTests {
  @Test(arguments: 1...20 as ClosedRange<UInt64>) func simplifyingMatchesTheRecursiveForm(
    seed: UInt64
  ) {
    var random = SeededGenerator(seed: seed)
    var pen = InkVector(x: 0, y: 0)
    let walk = (0..<200).map { _ in
      pen =
        pen
        + InkVector(x: .random(in: -3...5, using: &random), y: .random(in: -4...4, using: &random))
      return pen
    }
    let stroke = walk.map { InkPoint(x: $0.x, y: $0.y) }
    #expect(Simplifier().simplify(stroke).map(\.position) == slowSimplify(walk[...]))
    let lang = Simplifier(method: .lang).simplify(stroke).map(\.position)
    #expect(
      lang.count < 150 && lang.last == walk.last
        && walk.allSatisfy { distance(from: $0, to: lang) <= 2 })
  }

  @Test func theSplineHasFourStepsASpanAtTheKnownPlaces() {
    let curve = smooth([(0, 0), (16, 32), (48, 32), (64, 0)])
    #expect(curve.count == 13)
    // Halfway along a span the weights are -1, 9, 9, -1 sixteenths.
    #expect([curve[4], curve[6], curve[8]] == points([(16, 32), (32, 36), (48, 32)]))
  }

  @Test func theTipOfAStrokeThatDoublesBackIsKept() {
    #expect(smooth([(0, 0), (100, 0), (50, 0)]).contains(InkVector(x: 100, y: 0)))
  }

  @Test func equalPointsMakeADotAndTwoPointsALine() {
    #expect(smooth([(3, 4), (3, 4), (3, 4)]) == points([(3, 4), (3, 4)]))
    #expect(smooth([(0, 0), (9, 9)]) == points([(0, 0), (9, 9)]))
  }

  @Test func aLoopsSeamIsLikeItsOtherCorners() {
    let curve = smooth([(0, -50), (50, 0), (0, 50), (-50, 0), (0, -50)])
    #expect(curve.count == 17)
    #expect(curve[1] == InkVector(x: curve[5].y, y: -curve[5].x))
  }

  @Test func manyLapsKeepEveryCorner() {
    let lap = stroke((0, 0), (200, 0), (200, 100), (0, 100))
    #expect(Simplifier().simplify(Array(repeatElement(lap, count: 1500).joined())).count == 6000)
  }

  @Test func theCentripetalSplineDoesNotLoopWhereTheUniformOneDoes() {
    let uneven = stroke((0, 0), (100, 50), (104, 50), (204, 0))
    func goesBack(_ spline: CatmullRom) -> Bool {
      let xs =
        ClassicSmoother(tolerance: 0, steps: 16, spline: spline).smooth(uneven)?.segments.map(
          \.end.x) ?? []
      return xs.count == 48 && zip(xs, xs.dropFirst()).contains { $0 > $1 }
    }
    #expect(goesBack(.uniform) && !goesBack(.centripetal))
  }

  @Test func aPathSurvivesBeingWrittenAsSVG() {
    let corner = points([(-0.05, 1.5), (2, 3), (4.25, 5), (6, 7), (8, 9)])
    let path = InkPath(
      start: corner[0],
      segments: [.line(to: corner[1]), .curve(corner[2], corner[3], to: corner[4])])
    #expect(path.svg == "M-0.05 1.5 L2 3 C4.25 5 6 7 8 9")
    #expect(InkPath(svg: path.svg) == path)
    #expect(["", "L1 2", "M1", "M1 2 C3 4", "M1 nan"].compactMap(InkPath.init(svg:)).isEmpty)
  }
}
