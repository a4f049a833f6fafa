/// Puts a piece on the unit whose clashes weigh least, and then those that it ejects in the same way.
///
/// A piece weighs as much as it is long, since a short one is easier to place again. It weighs a
/// little more each time that it is ejected, which leads the search out of circles. The factors are
/// those that did best on generated timetables which are nine tenths full.
struct EjectionSearch {
  /// After this many moves an era ends, and half of all ejections are forgotten.
  private static let movesPerEra = 70

  /// They are a plan again once `run` has returned true.
  private(set) var tracks: [Track]
  private let pin: Int?
  /// A usual piece's length, by which the other weights are scaled.
  private let usual: Int64
  private var waiting: [Track.Slot]
  private var era: UInt32
  private(set) var moves = 0
  private var chance: Chance

  init(for piece: Piece, in tracks: [Track], era: UInt32) {
    let lengths = (Shortage.unpinned(in: tracks, during: piece.span) + [piece.span]).map {
      $0.end - $0.start
    }
    usual = lengths.sorted()[lengths.count / 2]
    self.tracks = tracks
    self.era = era
    pin = piece.pin
    waiting = [Track.Slot(span: piece.span, isPinned: piece.pin != nil)]
    chance = Chance(seed: UInt64(truncatingIfNeeded: piece.span.start))
  }

  /// Goes on for so many more moves at most, and says whether every piece has a unit.
  mutating func run(moves limit: Int) -> Bool {
    for _ in 0..<limit {
      guard !waiting.isEmpty else { break }
      let next = Int(chance.roll() >> 33) % waiting.count
      guard let unit = waiting[next].isPinned ? pin : lightestUnit(for: waiting[next].span) else {
        return false
      }
      tracks[unit].put(waiting.remove(at: next)) { [era] in
        waiting.append(Track.Slot(span: $0.span, ejections: $0.ejections(in: era) &+ 1, era: era))
      }
      moves += 1
      if moves.isMultiple(of: Self.movesPerEra) { era &+= 1 }
    }
    return waiting.isEmpty
  }

  private mutating func lightestUnit(for span: Span) -> Int? {
    var best: Int?
    var least = Int64.max
    units: for unit in tracks.indices {
      let slots = tracks[unit].slots
      var index = tracks[unit].firstEnding(after: span.start)
      guard index < slots.count, slots[index].span.start < span.end else { return unit }
      var weight = Int64(chance.roll() >> 56) * usual / 1536
      while index < slots.count, slots[index].span.start < span.end {
        let slot = slots[index]
        weight += min(slot.span.end - slot.span.start, 16 * usual)
        weight += Int64(slot.ejections(in: era)) * usual / 5
        if slot.isPinned || weight >= least { continue units }
        index += 1
      }
      best = unit
      least = weight
    }
    return best
  }
}

extension Track.Slot {
  fileprivate func ejections(in era: UInt32) -> UInt16 { ejections >> (era &- self.era) }
}
