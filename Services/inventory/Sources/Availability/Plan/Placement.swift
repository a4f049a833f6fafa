/// The search for one piece's unit. With pins the problem is NP-hard, so it goes from cheap ways to
/// costly ones, and in between looks for a proof that there is no way.
struct Placement {
  /// Most searches that succeed do so in this many moves, which is quicker than looking for a proof.
  private static let firstMoves = 30
  /// A new plan that leaves more pieces than this without a unit is not pursued.
  private static let mostLeft = 3

  let piece: Piece
  let effort: Effort

  /// Changes the tracks only if it finds a way.
  func run(in tracks: inout [Track], log: inout SearchLog) -> Fit {
    var search = EjectionSearch(for: piece, in: tracks, era: log.nextEra())
    defer { log.looks += search.moves * tracks.count }
    if !search.run(moves: Self.firstMoves) {
      let shortage = Shortage(tracks: tracks, piece: piece)
      guard !shortage.isPlain(),
        !shortage.isCausedByPins(moments: effort.moments(among: tracks.count))
      else { return .no }
      let exact = ExactSearch.place(piece, in: &tracks, steps: effort.exactSteps)
      guard exact == .undecided else { return exact }
      guard search.run(moves: effort.moves(among: tracks.count)) else {
        let isPlaced =
          effort.plansAfresh && (sweep(&tracks, log: &log) || replan(&tracks, log: &log))
        return isPlaced ? .yes : .undecided
      }
    }
    tracks = search.tracks
    return .yes
  }

  private func sweep(_ tracks: inout [Track], log: inout SearchLog) -> Bool {
    let pieces = tracks.enumerated().flatMap { unit, track in
      track.slots.map { Piece(span: $0.span, pin: $0.isPinned ? unit : nil) }
    }
    let sweep = Sweep(units: tracks.count, pieces: pieces + [piece])
    log.looks += pieces.count * tracks.count
    var fresh = sweep.tracks
    guard sweep.left.count <= Self.mostLeft,
      place(sweep.left.map(\.span), in: &fresh, log: &log).isEmpty
    else { return false }
    tracks = fresh
    return true
  }

  /// Plans the time around the piece afresh, and then that around any piece which this leaves out.
  private func replan(_ tracks: inout [Track], log: inout SearchLog) -> Bool {
    var trial = tracks
    var left = piece.pin == nil ? [piece.span] : []
    if let unit = piece.pin {
      trial[unit].put(Track.Slot(span: piece.span, isPinned: true)) { left.append($0.span) }
    }
    for replanning in effort.replannings(among: tracks.count) {
      var fixed = trial
      var spans = left
      for unit in fixed.indices {
        spans += fixed[unit].removeUnpinned(around: left[0], depth: replanning.depth)
      }
      var beliefs = BeliefSearch(for: spans, between: fixed, seed: UInt64(log.nextEra()))
      let (found, unsettled) = beliefs.run(rounds: replanning.rounds)
      var fresh = found
      log.looks += spans.count * tracks.count * replanning.rounds
      let failed = place(unsettled, in: &fresh, log: &log)
      guard !failed.isEmpty else {
        tracks = fresh
        return true
      }
      if failed.count <= Self.mostLeft { (trial, left) = (fresh, failed) }
    }
    return false
  }

  /// Places by ejections what a new plan has left out. Gives those that fail, and stops at too many.
  private func place(_ spans: [Span], in tracks: inout [Track], log: inout SearchLog) -> [Span] {
    var failed = [Span]()
    for span in spans where failed.count <= Self.mostLeft {
      var search = EjectionSearch(for: Piece(span: span), in: tracks, era: log.nextEra())
      if search.run(moves: 2 * effort.moves(among: tracks.count)) {
        tracks = search.tracks
      } else {
        failed.append(span)
      }
      log.looks += search.moves * tracks.count
    }
    return failed
  }
}

/// What one plan's searches have done so far.
struct SearchLog: Sendable {
  private var era: UInt32 = 0
  /// How often a piece has been tried against a unit.
  var looks = 0

  /// Each search has an era of its own, so that no weights are left from the last.
  mutating func nextEra() -> UInt32 {
    era &+= 1 << 12
    return era
  }
}
