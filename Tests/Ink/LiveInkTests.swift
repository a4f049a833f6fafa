import Foundation
import Testing

@testable import GearbusInk

@Suite struct LiveInkTests {
  @Test(arguments: 1...6 as ClosedRange<UInt64>) func whatHasSettledNeverChangesAndTheBoundHolds(
    seed: UInt64
  ) throws {
    var ink = LiveInk()
    var emitted = [InkPath.Segment]()
    let stroke = scribble(seed: seed)
    for point in stroke {
      emitted += ink.append(point)
      #expect(
        ink.settled?.segments == emitted
          && ink.tail?.start == emitted.last?.end ?? stroke[0].position)
      #expect(ink.tail?.segments.last?.end == point.position)
    }
    let (missed, strayed) = try #require(ink.path).breach(for: stroke, tolerance: 2)
    #expect(!emitted.isEmpty && missed <= 0 && strayed <= 0)
  }

  @Test(arguments: [0.0, 0.02, 0.9]) func theUnsettledPartStaysShortAndJoinsAreSmooth(bend: Double)
    throws
  {
    var ink = LiveInk()
    var longest = 0
    for step in (0..<1000).map(Double.init) {
      ink.append(InkPoint(x: step * 0.3 + 80 * cos(step * bend), y: 80 * sin(step * bend)))
      longest = max(longest, ink.unsettledCount)
    }
    #expect(longest <= 112)
    #expect(try #require(ink.path).turns.dropLast().allSatisfy { $0 < 2 })
  }

  @Test func aPointThatIsNoInkIsPassedOver() {
    var ink = LiveInk()
    for point in stroke((.nan, 0), (1, 2), (1e30, 0), (1, 2)) { ink.append(point) }
    #expect(ink.path?.svg == "M1 2 L1 2")
  }
}
