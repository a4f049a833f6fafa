/// Tries every assignment of the pieces around a new one, which a small pool can afford.
///
/// It begins with those that overlap the new piece. If they cannot all have units, that is a proof.
/// Otherwise it takes in those that overlap them too, until there are no more.
struct ExactSearch {
  /// In a larger pool there are too many ways to try.
  private static let unitLimit = 12

  /// For each unit, its pins.
  private let pins: [Track]
  private let spans: [Span]
  private var busyUntil: [Int64]
  private var units: [Int] = []
  /// The states from which no way leads on.
  private var deadEnds: Set<[Int64]> = []

  /// Changes the tracks only if it finds a way.
  static func place(_ piece: Piece, in tracks: inout [Track], steps: Int) -> Fit {
    guard tracks.count <= unitLimit else { return .undecided }
    var steps = steps
    var reach = piece.span
    while true {
      let spans =
        Shortage.unpinned(in: tracks, during: reach) + (piece.pin == nil ? [piece.span] : [])
      let hull = Shortage.hull(of: spans + [reach])
      var trial = tracks
      for unit in trial.indices { trial[unit].removeUnpinned(around: hull, depth: 0) }
      if let unit = piece.pin { trial[unit].put(Track.Slot(span: piece.span, isPinned: true)) }
      var search = ExactSearch(
        pins: trial, spans: spans.sorted { ($0.start, $1.end) < ($1.start, $0.end) },
        busyUntil: trial.map { _ in .min })
      let fit = search.run(steps: &steps)
      guard fit == .yes else { return fit }
      guard hull != reach else {
        for (span, unit) in zip(search.spans, search.units) {
          trial[unit].put(Track.Slot(span: span))
        }
        tracks = trial
        return .yes
      }
      reach = hull
    }
  }

  /// Depth first, with a stack in place of recursion.
  private mutating func run(steps: inout Int) -> Fit {
    var stack: [(options: [Int], busyUntil: [Int64])] = []
    while units.count < spans.count {
      steps -= 1
      guard steps >= 0 else { return .undecided }
      let span = spans[units.count]
      if stack.count == units.count {
        busyUntil = busyUntil.map { $0 <= span.start ? .min : $0 }
        let isNew = deadEnds.insert(busyUntil + [Int64(units.count)]).inserted
        stack.append((isNew ? options(for: span) : [], busyUntil))
      }
      guard let unit = stack[units.count].options.popLast() else {
        stack.removeLast()
        guard units.popLast() != nil else { return .no }
        continue
      }
      busyUntil = stack[units.count].busyUntil
      busyUntil[unit] = span.end
      units.append(unit)
    }
    return .yes
  }

  /// The units that can take a span, with the one whose next pin comes soonest last.
  private func options(for span: Span) -> [Int] {
    var options: [(nextPin: Int64, unit: Int)] = []
    for unit in pins.indices where busyUntil[unit] <= span.start {
      let next = pins[unit].firstEnding(after: span.start)
      let nextPin = next < pins[unit].slots.count ? pins[unit].slots[next].span.start : .max
      // Units with no pin to come are alike.
      if nextPin >= span.end, nextPin < .max || !options.contains(where: { $0.nextPin == .max }) {
        options.append((nextPin, unit))
      }
    }
    return options.sorted(by: >).map(\.unit)
  }
}
