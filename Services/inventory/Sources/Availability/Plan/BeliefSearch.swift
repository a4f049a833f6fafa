import Foundation

/// Plans a stretch of time afresh, by belief propagation. In a nearly full timetable that finds
/// assignments which no chain of ejections leads to.
///
/// Each piece has odds for each unit that could take it. A unit weighs all the timetables that it
/// could have, each piece counting by how badly it needs that unit, and so gives its pieces new odds.
/// Round by round the odds are also fed back into themselves more strongly, until nearly every piece
/// has settled on a unit. The factors are those that did best on generated timetables.
struct BeliefSearch {
  /// A piece, and a gap in one unit's timetable that could hold it.
  private struct Option {
    let piece: Int
    let unit: Int
    /// How many of the gap's options end before this begins, and how many begin after it ends.
    let before: Int
    let after: Int
    /// The gap's options are in the order of their ends. This leads to the one that has this place
    /// in the order of their starts, from the last.
    let backwards: Int
    var odds: Double
    var bias = 1.0
  }

  /// A sum of weights, which can be far too large for a `Double`: `value` × 2^(400 × `level`).
  private struct Weight {
    var value = 1.0
    var level = 0

    static func scale(_ levels: Int) -> Double {
      levels == 0 ? 1 : levels == -1 ? 0x1p-400 : levels == -2 ? 0x1p-800 : levels > 0 ? 0x1p400 : 0
    }

    func adding(_ factor: Double, times smaller: Weight) -> Weight {
      let sum = value + factor * smaller.value * Self.scale(smaller.level - level)
      return sum < 0x1p400
        ? Weight(value: sum, level: level) : Weight(value: sum * 0x1p-400, level: level + 1)
    }
  }

  /// No belief comes nearer to certain than this, so that a wrong one can still be undone.
  private static let certainty = 1e-6

  private let fixed: [Track]
  private var chance: Chance
  private let spans: [Span]
  private var options: [Option] = []
  private var gaps: [Range<Int>] = []
  /// For each piece, the sum of its odds.
  private var totals: [Double]

  /// Looks for places for the spans in the gaps of these tracks.
  init(for spans: [Span], between fixed: [Track], seed: UInt64) {
    self.fixed = fixed
    self.spans = spans.sorted { $0.end < $1.end }
    totals = spans.map { _ in 0 }
    chance = Chance(seed: seed)
    for (unit, track) in fixed.enumerated() {
      var held = [[Int]](repeating: [], count: track.slots.count + 1)
      for (piece, span) in self.spans.enumerated() {
        let clashes = track.clashes(with: span)
        if clashes.isEmpty { held[clashes.lowerBound].append(piece) }
      }
      for pieces in held where !pieces.isEmpty { addGap(for: pieces, on: unit) }
    }
  }

  /// Gives the tracks with each piece on its likeliest unit, and the few for which that was taken.
  mutating func run(rounds: Int) -> (tracks: [Track], left: [Span]) {
    let widest = gaps.map(\.count).max() ?? 0
    var needs = [Double](repeating: 0, count: widest)
    var early = [Weight](repeating: Weight(), count: widest + 1)
    var late = early
    for round in 1...rounds {
      for gap in gaps { weigh(gap, &needs, &early, &late) }
      // Summed afresh, since taking odds out of a sum loses its small parts.
      for piece in totals.indices { totals[piece] = 0 }
      for option in options { totals[option.piece] += option.odds }
      guard round.isMultiple(of: 4) else { continue }
      let feedback = 0.6 * Double(round) / Double(rounds)
      for (index, option) in options.enumerated() {
        let belief = max(1e-12, option.odds / totals[option.piece])
        // Without the noise, units that are alike would never be told apart.
        options[index].bias = pow(belief, feedback) * (1 + 0.7 * chance.fraction())
      }
    }
    var best = [Option?](repeating: nil, count: spans.count)
    for option in options where option.odds > best[option.piece]?.odds ?? 0 {
      best[option.piece] = option
    }
    var tracks = fixed
    var left = [Span]()
    for (span, option) in zip(spans, best) {
      if let unit = option?.unit, tracks[unit].clashes(with: span).isEmpty {
        tracks[unit].put(Track.Slot(span: span))
      } else {
        left.append(span)
      }
    }
    return (tracks, left)
  }

  private mutating func addGap(for pieces: [Int], on unit: Int) {
    let own = pieces.map { spans[$0] }
    let backwards = own.indices.sorted { own[$0].start > own[$1].start }
    gaps.append(options.count..<options.count + pieces.count)
    for (index, piece) in pieces.enumerated() {
      let odds = 1 + 0.1 * chance.fraction()
      totals[piece] += odds
      options.append(
        Option(
          piece: piece, unit: unit, before: own.firstPlace { $0.end > own[index].start },
          after: backwards.firstPlace { own[$0].start < own[index].end },
          backwards: backwards[index], odds: odds))
    }
  }

  /// `early[n]` is the weight of all timetables of the n options that end first, and `late[n]` that
  /// of the n that begin last.
  private mutating func weigh(
    _ gap: Range<Int>, _ needs: inout [Double], _ early: inout [Weight], _ late: inout [Weight]
  ) {
    for place in 0..<gap.count {
      let option = options[gap.lowerBound + place]
      let total = totals[option.piece]
      needs[place] = min(1e60, option.bias / max(total - option.odds, total * Self.certainty))
      early[place + 1] = early[place].adding(needs[place], times: early[option.before])
    }
    for place in 0..<gap.count {
      let other = options[gap.lowerBound + place].backwards
      late[place + 1] = late[place].adding(
        needs[other], times: late[options[gap.lowerBound + other].after])
    }
    let all = early[gap.count]
    for place in 0..<gap.count {
      let option = options[gap.lowerBound + place]
      let (before, after) = (early[option.before], late[option.after])
      let room =
        before.value * after.value / all.value
        * Weight.scale(before.level + after.level - all.level)
      let odds = max(1e-200, option.bias * room / max(1 - room * needs[place], Self.certainty))
      totals[option.piece] = max(odds, totals[option.piece] + odds - option.odds)
      options[gap.lowerBound + place].odds = odds
    }
  }
}
