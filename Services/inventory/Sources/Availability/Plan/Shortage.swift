/// Looks for one moment at which there are too few units, which proves that a piece cannot be added.
struct Shortage {
  let tracks: [Track]
  let piece: Piece

  /// Whether every unit is in use at some moment.
  func isPlain() -> Bool {
    Self.peaks(of: tracks, during: piece.span).contains { $0.use >= tracks.count }
  }

  /// Whether the pieces of some moment cannot each have a unit that is free of pins for their time.
  /// It looks at so many of the fullest moments.
  func isCausedByPins(moments: Int) -> Bool {
    var tracks = tracks
    var added = [piece.span]
    var reach = piece.span
    if let unit = piece.pin {
      // A pin also shuts out the pieces that only reach into its time.
      reach = Self.hull(of: Self.unpinned(in: tracks, during: piece.span) + added)
      added = []
      tracks[unit].put(Track.Slot(span: piece.span, isPinned: true)) { added.append($0.span) }
    }
    let fullest = Self.peaks(of: self.tracks, during: reach).sorted { $0.use > $1.use }
    return ([piece.span.start] + fullest.prefix(moments).map(\.at)).contains { moment in
      let instant = Span(start: moment, end: moment + 1)
      let spans = Self.unpinned(in: tracks, during: instant) + added.filter { $0.overlaps(instant) }
      let bounds = Self.hull(of: spans + [instant])
      return !Self.match(spans, to: tracks.map { $0.gapBetweenPins(at: moment, within: bounds) })
    }
  }

  static func unpinned(in tracks: [Track], during span: Span) -> [Span] {
    var spans = [Span]()
    for track in tracks {
      for index in track.clashes(with: span) where !track.slots[index].isPinned {
        spans.append(track.slots[index].span)
      }
    }
    return spans
  }

  static func hull(of spans: [Span]) -> Span {
    spans.reduce(Span(start: .max, end: .min)) {
      Span(start: min($0.start, $1.start), end: max($0.end, $1.end))
    }
  }

  /// The moments at which use is higher than just before and after.
  private static func peaks(of tracks: [Track], during span: Span) -> [(at: Int64, use: Int)] {
    // The lowest bit marks a start, which so sorts after an end at the same time.
    var steps = [Int64]()
    for track in tracks {
      for index in track.clashes(with: span) {
        steps.append(max(track.slots[index].span.start, span.start) << 1 | 1)
        steps.append(min(track.slots[index].span.end, span.end) << 1)
      }
    }
    steps.sort()
    var peaks = [(at: span.start, use: 0)]
    var use = 0
    for (step, next) in zip(steps, steps.dropFirst()) {
      use += step & 1 == 1 ? 1 : -1
      if step & 1 == 1, next & 1 == 0 { peaks.append((step >> 1, use)) }
    }
    return peaks
  }

  /// Whether each span can have a gap of its own that holds it. They all share a moment, so it is
  /// best to take them by their starts, and give each the gap that ends soonest.
  private static func match(_ spans: [Span], to gaps: [Span]) -> Bool {
    var closed = gaps.sorted { $0.start > $1.start }
    var ends = [Int64]()
    for span in spans.sorted(by: { $0.start < $1.start }) {
      while let gap = closed.last, gap.start <= span.start {
        ends.insert(gap.end, at: ends.firstIndex { $0 >= gap.end } ?? ends.count)
        closed.removeLast()
      }
      guard let index = ends.firstIndex(where: { $0 >= span.end }) else { return false }
      ends.remove(at: index)
    }
    return true
  }
}
