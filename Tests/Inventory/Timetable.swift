import GearbusTestSupport

/// Loans that fit by construction: each unit's days are filled. With pauses of up to 12 hours they
/// are six sevenths full, and with up to 3 hours 96%.
struct Timetable {
  var loans: [(hours: Range<Int>, pin: Int?)] = []

  init(units: Int, days: Int, pinned: Double, pause: Int = 12, using random: inout SeededGenerator)
  {
    for unit in 0..<units {
      var hour = Int.random(in: 0...12, using: &random)
      while hour < days * 24 {
        let end = hour + .random(in: 4...72, using: &random)
        loans.append((hour..<end, Double.random(in: 0..<1, using: &random) < pinned ? unit : nil))
        hour = end + .random(in: 0...pause, using: &random)
      }
    }
  }
}
