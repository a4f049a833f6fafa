/// An assignment of one model's units to the pieces that need them. It promises nobody a unit: it
/// is the proof that all fit, and is repaired as pieces come and go.
///
/// With pins the problem is NP-hard. A piece goes on a free unit if there is one, and else ejects
/// others, which are placed in the same way. `Shortage` and `ExactSearch` show when that is hopeless.
struct UnitPlan: Sendable {
  /// How hard to try for one piece.
  struct Effort: Sendable {
    /// For a booking that would otherwise be refused.
    static let full = Effort(looks: 3_000_000, exactSteps: 5000)
    /// For a figure that is only shown, and for pieces that have failed before.
    static let brief = Effort(looks: 30_000, exactSteps: 500)

    /// How often a unit may be looked at. A move looks at each.
    let looks: Int
    let exactSteps: Int

    func moves(among units: Int) -> Int { max(200, looks / max(units, 30)) }
    func moments(among units: Int) -> Int { min(64, moves(among: units) / 30) }
  }

  /// Most searches that succeed do so in this many moves, which is quicker than looking for a proof.
  private static let firstMoves = 30

  private(set) var tracks: [Track]
  /// The pieces for which there is no unit.
  private(set) var unplaced: [Piece] = []
  private var era: UInt32 = 0

  /// Goes through the pieces in time, giving each the unit whose next pin comes soonest after it.
  init(units: Int, pieces: [Piece]) {
    tracks = Array(repeating: Track(), count: units)
    let ordered = pieces.sorted { ($0.span.start, $1.span.end) < ($1.span.start, $0.span.end) }
    for piece in ordered where piece.pin != nil && !putOnFreeUnit(piece) { unplaced.append(piece) }
    var gaps = Array(repeating: Span(start: .min, end: .min), count: units)
    for piece in ordered where piece.pin == nil {
      var best = -1
      var soonest = Int64.max
      for unit in gaps.indices {
        if gaps[unit].end <= piece.span.start { gaps[unit] = gap(of: unit, from: piece.span.start) }
        let gap = gaps[unit]
        if gap.start <= piece.span.start, piece.span.end <= gap.end, best < 0 || gap.end < soonest {
          best = unit
          soonest = gap.end
        }
      }
      guard best >= 0 else {
        unplaced.append(piece)
        continue
      }
      tracks[best].put(Track.Slot(span: piece.span))
      gaps[best].start = piece.span.end
    }
    var isOverBooked = false
    unplaced = unplaced.filter {
      let fit = place($0, .brief)
      isOverBooked = isOverBooked || fit == .no
      return fit != .yes
    }
    // Long searches are worth their time only while all may still fit.
    while !isOverBooked, let piece = unplaced.last, place(piece, .full) == .yes {
      unplaced.removeLast()
    }
  }

  /// Places a piece, or leaves the plan as it was.
  mutating func place(_ piece: Piece, _ effort: Effort) -> Fit {
    if putOnFreeUnit(piece) { return .yes }
    guard !isPinTaken(piece), !tracks.isEmpty else { return .no }
    // Each search has an era of its own, so that no weights are left from the last.
    era &+= 1 << 12
    var search = EjectionSearch(for: piece, in: tracks, era: era)
    if !search.run(moves: Self.firstMoves) {
      let shortage = Shortage(tracks: tracks, piece: piece)
      guard !shortage.isPlain(),
        !shortage.isCausedByPins(moments: effort.moments(among: tracks.count))
      else { return .no }
      let exact = ExactSearch.place(piece, in: &tracks, steps: effort.exactSteps)
      guard exact == .undecided else { return exact }
      guard search.run(moves: effort.moves(among: tracks.count)) else { return .undecided }
    }
    tracks = search.tracks
    return .yes
  }

  /// Takes in a piece that has to be there, whether or not it fits. A pin takes its unit from others.
  mutating func add(_ piece: Piece) {
    guard place(piece, .full) != .yes else { return }
    guard let unit = piece.pin, !isPinTaken(piece) else {
      return unplaced.append(piece)
    }
    var ejected = [Piece]()
    tracks[unit].put(Track.Slot(span: piece.span, isPinned: true)) {
      ejected.append(Piece(span: $0.span))
    }
    for other in ejected where place(other, .brief) != .yes { unplaced.append(other) }
  }

  /// Pieces that are alike can stand for each other, so any one of them goes.
  mutating func remove(_ piece: Piece) {
    if let index = unplaced.firstIndex(of: piece) {
      unplaced.remove(at: index)
      return
    }
    for unit in piece.pin.map({ $0..<$0 + 1 }) ?? tracks.indices {
      guard let index = tracks[unit].index(of: piece.span, isPinned: piece.pin != nil) else {
        continue
      }
      return tracks[unit].remove(at: index)
    }
  }

  /// Tries the unplaced pieces again. Of many, only those that overlap what was freed.
  mutating func retry(afterFreeing freed: [Span]) {
    guard !freed.isEmpty else { return }
    let triesAll = unplaced.count <= 16
    unplaced = unplaced.filter {
      !(triesAll || freed.contains(where: $0.span.overlaps)) || place($0, .brief) != .yes
    }
  }

  /// How many more pieces fit during a span, up to `most`.
  func room(during span: Span, most: Int) -> Int {
    let free = tracks.indices.filter { tracks[$0].slack(around: span) != nil }
    guard free.count < most else { return most }
    var trial = self
    for unit in free { trial.tracks[unit].put(Track.Slot(span: span)) }
    var count = free.count
    while count < most, trial.place(Piece(span: span), .brief) == .yes { count += 1 }
    return count
  }

  private func isPinTaken(_ piece: Piece) -> Bool {
    piece.pin.map { tracks[$0].isPinned(during: piece.span) } ?? false
  }

  /// The first free stretch of a unit that has not ended by this time.
  private func gap(of unit: Int, from time: Int64) -> Span {
    let slots = tracks[unit].slots
    var gap = Span(start: time, end: .max)
    for slot in slots[tracks[unit].firstEnding(after: time)...] {
      guard slot.span.start <= gap.start else {
        return Span(start: gap.start, end: slot.span.start)
      }
      gap.start = slot.span.end
    }
    return gap
  }

  /// Chooses the tightest place, which keeps long stretches whole.
  private mutating func putOnFreeUnit(_ piece: Piece) -> Bool {
    var best: (unit: Int, slack: Int64)?
    for unit in piece.pin.map({ $0..<$0 + 1 }) ?? tracks.indices {
      guard let slack = tracks[unit].slack(around: piece.span) else { continue }
      if best == nil || slack < best?.slack ?? 0 { best = (unit, slack) }
    }
    guard let best else { return false }
    tracks[best.unit].put(Track.Slot(span: piece.span, isPinned: piece.pin != nil))
    return true
  }
}
