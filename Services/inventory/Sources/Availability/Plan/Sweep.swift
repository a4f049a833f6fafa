/// A first plan, made by going through the pieces in time and giving each the unit whose next pin
/// comes soonest after it. The larger the pool, the fewer it leaves out.
struct Sweep {
  private(set) var tracks: [Track]
  private(set) var left: [Piece] = []

  init(units: Int, pieces: [Piece]) {
    tracks = Array(repeating: Track(), count: units)
    let ordered = pieces.sorted { ($0.span.start, $1.span.end) < ($1.span.start, $0.span.end) }
    for piece in ordered {
      guard let unit = piece.pin else { continue }
      if tracks[unit].clashes(with: piece.span).isEmpty {
        tracks[unit].put(Track.Slot(span: piece.span, isPinned: true))
      } else {
        left.append(piece)
      }
    }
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
        left.append(piece)
        continue
      }
      tracks[best].put(Track.Slot(span: piece.span))
      gaps[best].start = piece.span.end
    }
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
}
