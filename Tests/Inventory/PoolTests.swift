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
      var pool = Pool(size: .random(in: 2...3, using: &random), claims: [])
      for _ in 0..<10 {
        let start = Timestamp.placeholder + .days(.random(in: 0...7, using: &random))
        let isPinned = Int.random(in: 0..<5, using: &random) < 2
        let period = Period(
          start: start, end: start + .days(.random(in: 1...(isPinned ? 1 : 4), using: &random)))
        let claim = Claim(
          period: period, quantity: isPinned ? 1 : .random(in: 1...2, using: &random),
          unit: isPinned ? GearUnit.ID(String(Int.random(in: 0..<pool.size, using: &random))) : nil)
        let expected = slowFits(pool.claims + [claim], units: pool.size)
        #expect(pool.fits([claim]) == expected)
        #expect(
          pool.free(during: period)
            == (1...pool.size).count {
              slowFits(pool.claims + [Claim(period: period, quantity: $0)], units: pool.size)
            })
        let hasRoom =
          Claim.peak(of: pool.claims + [claim], during: period) <= pool.size
          && pool.pinClash(with: [claim]) == nil
        outcomes.insert(expected ? "fits" : hasRoom ? "no assignment" : "full")
        if expected { pool.claims.append(claim) }
      }
    }
    #expect(outcomes == ["fits", "no assignment", "full"])
  }
}
