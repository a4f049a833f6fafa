/// One unit's timetable: slots that do not overlap, in order.
struct Track: Sendable {
  struct Slot: Sendable {
    var span: Span
    var isPinned = false
    /// How often it had been ejected, as of that era of `EjectionSearch`.
    var ejections: UInt16 = 0
    var era: UInt32 = 0
  }

  private(set) var slots: [Slot] = []

  /// The index of the first slot that ends after this time.
  func firstEnding(after time: Int64) -> Int { slots.firstPlace { $0.span.end > time } }

  /// The slots that overlap a span. With none, it is where that span belongs.
  func clashes(with span: Span) -> Range<Int> {
    let first = firstEnding(after: span.start)
    var last = first
    while last < slots.count, slots[last].span.start < span.end { last += 1 }
    return first..<last
  }

  func isPinned(during span: Span) -> Bool {
    slots[clashes(with: span)].contains(where: \.isPinned)
  }

  /// The free time that a span would leave on its tighter side, or nil if it is not free.
  func slack(around span: Span) -> Int64? {
    let next = firstEnding(after: span.start)
    let after = next < slots.count ? slots[next].span.start - span.end : .max
    guard after >= 0 else { return nil }
    return min(after, next > 0 ? span.start - slots[next - 1].span.end : .max)
  }

  /// The stretch without pins around a moment. It is looked for no further than `bounds`.
  func gapBetweenPins(at moment: Int64, within bounds: Span) -> Span {
    var gap = bounds
    for slot in slots[clashes(with: bounds)] where slot.isPinned {
      guard slot.span.start <= moment else { return Span(start: gap.start, end: slot.span.start) }
      gap.start = slot.span.end
    }
    return gap
  }

  /// Puts a slot in, and gives those that had to make way.
  mutating func put(_ slot: Slot, ejected: (Slot) -> Void = { _ in }) {
    let range = clashes(with: slot.span)
    slots[range].forEach(ejected)
    slots.replaceSubrange(range, with: CollectionOfOne(slot))
  }

  func index(of span: Span, isPinned: Bool) -> Int? {
    let index = firstEnding(after: span.start)
    return index < slots.count && slots[index].span == span && slots[index].isPinned == isPinned
      ? index : nil
  }

  mutating func remove(at index: Int) { slots.remove(at: index) }

  /// Takes out and gives those that overlap a span, or are within so many slots of it.
  @discardableResult
  mutating func removeUnpinned(around span: Span, depth: Int) -> [Span] {
    let near = clashes(with: span)
    let range = (near.lowerBound - depth..<near.upperBound + depth).clamped(to: slots.indices)
    let spans = slots[range].filter { !$0.isPinned }.map(\.span)
    slots.replaceSubrange(range, with: slots[range].filter(\.isPinned))
    return spans
  }
}
