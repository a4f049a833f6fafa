import GearbusRules
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusInventory

/// Tries every way to give each piece a unit.
private func slowFits(_ claims: [Claim], units: Int) -> Bool {
  let pieces = claims.flatMap { Array(repeating: $0, count: $0.quantity) }.sorted {
    ($0.unit == nil ? 1 : 0) < ($1.unit == nil ? 1 : 0)
  }
  func place(_ given: [Int]) -> Bool {
    guard given.count < pieces.count else { return true }
    let piece = pieces[given.count]
    return (0..<units).contains { unit in
      piece.unit?.description ?? "\(unit)" == "\(unit)"
        && !zip(given, pieces).contains { $0 == unit && $1.period.overlaps(piece.period) }
        && place(given + [unit])
    }
  }
  return place([])
}

@Suite struct PoolTests {
  @Test(arguments: 1...8 as ClosedRange<UInt64>) func theRuleAgreesWithBruteForce(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    var outcomes: Set<String> = []
    for _ in 0..<60 {
      var pool = Pool(size: .random(in: 2...3, using: &random))
      var claims = [Claim]()
      for _ in 0..<12 {
        let start = Timestamp.placeholder + .days(.random(in: 0...7, using: &random))
        let isPinned = Int.random(in: 0..<5, using: &random) < 2
        let period = Period(
          start: start, end: start + .days(.random(in: 1...(isPinned ? 1 : 4), using: &random)))
        let claim = Claim(
          period: period, quantity: isPinned ? 1 : .random(in: 1...2, using: &random),
          unit: isPinned ? GearUnit.ID(String(Int.random(in: 0..<pool.size, using: &random))) : nil)
        let expected = slowFits(claims + [claim], units: pool.size)
        #expect(pool.fit([claim]) == (expected ? .yes : .no))
        #expect(
          pool.free(during: period)
            == (1...pool.size).count {
              slowFits(claims + [Claim(period: period, quantity: $0)], units: pool.size)
            })
        let hasRoom =
          Claim.peak(of: claims + [claim], during: period) <= pool.size
          && !pool.hasPinClash(with: [claim])
        outcomes.insert(expected ? "fits" : hasRoom ? "no assignment" : "full")
        let leaving = Int.random(in: 0..<6, using: &random) == 0 ? claims.popLast() : nil
        if expected { claims.insert(claim, at: 0) }
        pool.update(
          removing: leaving.map { [$0] } ?? [], adding: expected ? [claim] : [], from: .placeholder)
      }
    }
    #expect(outcomes == ["fits", "no assignment", "full"])
  }

  private static func pieces(units: Int, days: Int, pinned: Double, pause: Int) -> [Piece] {
    var random = SeededGenerator(seed: UInt64(units))
    return Timetable(units: units, days: days, pinned: pinned, pause: pause, using: &random).loans
      .map {
        Piece(
          span: Span(
            start: Int64($0.hours.lowerBound) * 3_600_000,
            end: Int64($0.hours.upperBound) * 3_600_000), pin: $0.pin)
      }
  }

  @Test func aPieceThatABriefSearchLeftOutGoesBeforeANewcomer() throws {
    let dense = Self.pieces(units: 16, days: 30, pinned: 0.3, pause: 3)
    // So many have no unit at a far-off time that the plan makes no long search by itself.
    let surplus = Piece(span: Span(start: 1 << 40, end: 1 << 41))
    var plan = UnitPlan(units: 16, pieces: dense + Array(repeating: surplus, count: 30))
    let doubtful = try #require(plan.unplaced.first { $0 != surplus })
    let unplaced = plan.unplaced.count
    #expect(plan.settleDoubts(around: doubtful.span, .full) == 0)
    #expect(plan.unplaced.count < unplaced && !plan.unplaced.contains(doubtful))
  }

  @Test(arguments: [
    (units: 6, days: 105, pinned: 0.5, pause: 12), (30, 42, 0.2, 12), (30, 21, 0.5, 12),
    (200, 5, 0.5, 12), (2000, 1, 0.2, 12), (16, 30, 0.3, 3), (30, 20, 0.2, 4),
  ])
  func aTimetableThatFitsIsTakenInAnyOrder(units: Int, days: Int, pinned: Double, pause: Int) {
    var random = SeededGenerator(seed: 1)
    let pieces = Self.pieces(units: units, days: days, pinned: pinned, pause: pause)
    func check(_ plan: UnitPlan) {
      var placed = [Piece]()
      for (unit, track) in plan.tracks.enumerated() {
        #expect(
          zip(track.slots, track.slots.dropFirst()).allSatisfy { $0.span.end <= $1.span.start })
        placed += track.slots.map { Piece(span: $0.span, pin: $0.isPinned ? unit : nil) }
      }
      func key(_ piece: Piece) -> (Int64, Int64, Int) {
        (piece.span.start, piece.span.end, piece.pin ?? -1)
      }
      let areAllPlaced = placed.sorted { key($0) < key($1) } == pieces.sorted { key($0) < key($1) }
      #expect(areAllPlaced)
    }
    check(UnitPlan(units: units, pieces: pieces))
    for order in [pieces.sorted { $0.span.start < $1.span.start }, pieces.shuffled(using: &random)]
    {
      var plan = UnitPlan(units: units, pieces: [])
      #expect(order.count { plan.place($0, .full) != .yes } == 0)
      check(plan)
    }
  }
}
