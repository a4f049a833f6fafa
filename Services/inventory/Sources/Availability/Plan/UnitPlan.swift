/// An assignment of one model's units to the pieces that need them. It promises nobody a unit: it
/// is the proof that all fit, and is repaired as pieces come and go.
struct UnitPlan: Sendable {
  /// With more pieces than this certain to go without, the pool is short all over, and long searches
  /// for the others are not worth their time.
  private static let fewShort = 8
  /// Long searches for pieces that are there already end after this many have failed.
  private static let failureLimit = 2
  /// They also end after this many looks, which take about a second.
  private static let lookLimit = 80_000_000

  private(set) var tracks: [Track]
  /// The pieces for which there is certainly no unit.
  private var short: [Piece] = []
  /// The pieces for which none has been found.
  private var doubtful: [Piece] = []
  private var log = SearchLog()

  var unplaced: [Piece] { short + doubtful }

  init(units: Int, pieces: [Piece]) {
    let sweep = Sweep(units: units, pieces: pieces)
    tracks = sweep.tracks
    doubtful = sweep.left
    retry { _ in true }
  }

  /// Places a piece, or leaves the plan as it was.
  mutating func place(_ piece: Piece, _ effort: Effort) -> Fit {
    if putOnFreeUnit(piece) { return .yes }
    guard !isPinTaken(piece), !tracks.isEmpty else { return .no }
    return Placement(piece: piece, effort: effort).run(in: &tracks, log: &log)
  }

  /// Places the doubtful pieces around a span, since they go before any newcomer. Gives the number of
  /// those during the span that are still doubtful.
  mutating func settleDoubts(around span: Span, _ effort: Effort) -> Int {
    guard !doubtful.isEmpty else { return 0 }
    let reach = reach(of: span)
    search(effort, failures: 1) { $0.span.overlaps(reach) }
    return doubtful.count { $0.span.overlaps(span) }
  }

  /// Takes in a piece that has to be there, whether or not it fits. A pin takes its unit from others.
  mutating func add(_ piece: Piece) {
    let fit = place(piece, .full)
    guard fit != .yes, let unit = piece.pin, !isPinTaken(piece) else { return note(piece, as: fit) }
    var ejected = [Piece]()
    tracks[unit].put(Track.Slot(span: piece.span, isPinned: true)) {
      ejected.append(Piece(span: $0.span))
    }
    for other in ejected { note(other, as: place(other, .brief)) }
  }

  /// Pieces that are alike can stand for each other, so any one of them goes.
  mutating func remove(_ piece: Piece) {
    if let index = short.firstIndex(of: piece) {
      short.remove(at: index)
    } else if let index = doubtful.firstIndex(of: piece) {
      doubtful.remove(at: index)
    } else {
      for unit in piece.pin.map({ $0..<$0 + 1 }) ?? tracks.indices {
        guard let index = tracks[unit].index(of: piece.span, isPinned: piece.pin != nil) else {
          continue
        }
        return tracks[unit].remove(at: index)
      }
    }
  }

  /// Tries the unplaced pieces again. Of many, only those near what was freed.
  mutating func retry(afterFreeing freed: [Span]) {
    guard !freed.isEmpty else { return }
    let triesAll = unplaced.count <= 16
    let reaches = freed.map(reach)
    func isNear(_ piece: Piece) -> Bool { reaches.contains(where: piece.span.overlaps) }
    doubtful += short.filter { triesAll || isNear($0) }
    short.removeAll { triesAll || isNear($0) }
    retry(hard: isNear) { triesAll || isNear($0) }
  }

  /// How many more pieces fit during a span, up to `most`.
  func room(during span: Span, most: Int) -> Int {
    var trial = self
    let doubts = trial.settleDoubts(around: span, .brief)
    let free = tracks.indices.filter { trial.tracks[$0].slack(around: span) != nil }
    var count = free.count
    if count < most {
      for unit in free { trial.tracks[unit].put(Track.Slot(span: span)) }
      while count < most, trial.place(Piece(span: span), .brief) == .yes { count += 1 }
    }
    return max(0, min(most, count - doubts))
  }

  /// Tries some doubtful pieces briefly, and then some of those that are left in full.
  private mutating func retry(hard: (Piece) -> Bool = { _ in true }, _ isTried: (Piece) -> Bool) {
    search(.brief, failures: .max, for: isTried)
    guard short.count <= Self.fewShort else { return }
    search(.full, failures: Self.failureLimit, for: hard)
  }

  /// Searches for some of the doubtful pieces, until so many searches have given up.
  private mutating func search(_ effort: Effort, failures: Int, for isTried: (Piece) -> Bool) {
    var failures = failures
    let end = log.looks + Self.lookLimit
    let pieces = doubtful
    doubtful = []
    for piece in pieces {
      guard failures > 0, log.looks < end, isTried(piece) else {
        doubtful.append(piece)
        continue
      }
      let fit = place(piece, effort)
      if fit == .undecided { failures -= 1 }
      note(piece, as: fit)
    }
  }

  private mutating func note(_ piece: Piece, as fit: Fit) {
    if fit == .no { short.append(piece) }
    if fit == .undecided { doubtful.append(piece) }
  }

  /// A span together with the pieces that overlap it.
  private func reach(of span: Span) -> Span {
    Shortage.hull(of: Shortage.unpinned(in: tracks, during: span) + [span])
  }

  private func isPinTaken(_ piece: Piece) -> Bool {
    piece.pin.map { tracks[$0].isPinned(during: piece.span) } ?? false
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
