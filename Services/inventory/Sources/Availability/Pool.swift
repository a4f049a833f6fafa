import GearbusDatabase
import GearbusRules

/// One model's lendable pieces, and what is already claimed of them. This is the availability
/// rule: claims fit when each can keep its own pieces throughout.
struct Pool: Sendable {
  /// A claim in plain numbers.
  private struct Need: Equatable {
    var piece: Piece
    var quantity: Int

    var span: Span { piece.span }
    var pieces: Repeated<Piece> { repeatElement(piece, count: quantity) }
  }

  let size: Int
  /// Nothing is asked about the time before this.
  private var start = Int64.min
  private var needs: [Need] = []
  /// Each unit that has been pinned has a number in the plan. The others are alike.
  private var numbers: [GearUnit.ID: Int] = [:]
  /// There is none until counting is no longer enough.
  private var plan: UnitPlan?

  init(size: Int) { self.size = size }

  /// Takes claims out and others in, whether or not they fit. A pin is to a unit that counts towards
  /// `size`.
  mutating func update(removing old: [Claim], adding new: [Claim], from time: Timestamp) {
    start = time.millisecondsSince1970
    let removed = old.map { need(for: $0) }
    for need in removed {
      guard let index = needs.lastIndex(of: need) else { continue }
      needs.remove(at: index)
      for piece in need.pieces where plan != nil { plan?.remove(piece) }
    }
    let added = pinsFirst(new)
    needs += added
    guard plan != nil else {
      if hasLaterPins(with: []) { plan = freshPlan() }
      return
    }
    for piece in added.lazy.flatMap(\.pieces) { plan?.add(piece) }
    guard plan?.unplaced.isEmpty == false else { return }
    // Late gear is claimed for a little longer each time, which frees nothing.
    let freed = removed.filter { old in
      old.span.end > start
        && !added.contains {
          $0.piece.pin == old.piece.pin && $0.quantity >= old.quantity
            && $0.span.start <= old.span.start && $0.span.end >= old.span.end
        }
    }
    plan?.retry(afterFreeing: freed.map(\.span))
  }

  func fit(_ claims: [Claim], _ effort: Effort = .full) -> Fit {
    var trial = self
    let wanted = trial.pinsFirst(claims)
    guard !hasPinClash(with: claims),
      Set(wanted.map(\.span)).allSatisfy({ use(during: $0, with: wanted).peak <= size })
    else { return .no }
    guard hasLaterPins(with: wanted) else { return .yes }
    // Enough at every moment is not yet enough throughout: pins can leave only scraps of time.
    var plan = plan ?? freshPlan()
    let doubts = plan.settleDoubts(around: Shortage.hull(of: wanted.map(\.span)), effort)
    for piece in wanted.lazy.flatMap(\.pieces) {
      let fit = plan.place(piece, effort)
      guard fit == .yes else { return fit }
    }
    return doubts == 0 ? .yes : .undecided
  }

  /// The largest quantity that fits. Peak use bounds it from above, and the plan from below.
  func free(during period: Period) -> Int {
    let span = Span(period)
    let most = size - use(during: span).peak
    guard most > 0, hasLaterPins(with: [Need(piece: Piece(span: span), quantity: 1)]) else {
      return max(0, most)
    }
    return (plan ?? freshPlan()).room(during: span, most: most)
  }

  /// Whether a unit that is wanted is claimed at the same time.
  func hasPinClash(with wanted: [Claim]) -> Bool {
    var spans = [Int: [Span]]()
    for claim in wanted {
      if let number = claim.unit.flatMap({ numbers[$0] }) {
        spans[number, default: []].append(Span(claim.period))
      }
    }
    guard !spans.isEmpty else { return false }
    let hull = Shortage.hull(of: Array(spans.values.joined()))
    return needs.contains { need in
      need.span.overlaps(hull)
        && need.piece.pin.flatMap { spans[$0] }?.contains(where: need.span.overlaps) == true
    }
  }

  /// The first later start that can be better for claims that do not fit now.
  func nextChance(for wanted: [Claim]) -> Timestamp? {
    guard let first = wanted.first, let span = Claim.span(of: wanted).map(Span.init) else {
      return nil
    }
    let quantity = wanted.reduce(0) { $0 + ($1.period == first.period ? $1.quantity : 0) }
    let full = use(during: Span(first.period)).periods(above: size - quantity).last?.end
    // Nothing gets better until something that is in the way ends.
    let end =
      full.map(\.millisecondsSince1970)
      ?? needs.lazy.map(\.span.end).filter { $0 > span.start }.min()
    return end.map { Timestamp(millisecondsSince1970: $0) }.flatMap { $0 < Period.never ? $0 : nil }
  }

  /// A test of whether one of its own claims, within this period, may go without.
  func shortfall(during period: Period) -> (Claim) -> Bool {
    var overBooked = Track()
    for each in use(during: Span(period)).periods(above: size) {
      overBooked.put(Track.Slot(span: Span(each)))
    }
    let unplaced = plan?.unplaced.filter { $0.pin == nil } ?? []
    let spans = Set(unplaced.isEmpty || !hasLaterPins(with: []) ? [] : unplaced.map(\.span))
    return {
      !overBooked.clashes(with: Span($0.period)).isEmpty
        || ($0.unit == nil && spans.contains(Span($0.period)))
    }
  }

  private func use(during span: Span, with more: [Need] = []) -> PeakUse {
    var use = PeakUse()
    for list in [needs, more] {
      for need in list where need.span.overlaps(span) {
        use.add(need.quantity, from: max(need.span.start, span.start), to: need.span.end)
      }
    }
    return use
  }

  /// Pins that begin before anything has to choose a unit leave no scraps, so counting is enough.
  private func hasLaterPins(with more: [Need]) -> Bool {
    var firstChoice = Int64.max
    var lastPin = Int64.min
    for list in [needs, more] {
      for need in list {
        if need.piece.pin == nil {
          firstChoice = min(firstChoice, need.span.start)
        } else {
          lastPin = max(lastPin, need.span.start)
        }
      }
    }
    return lastPin > max(firstChoice, start)
  }

  private func freshPlan() -> UnitPlan { UnitPlan(units: size, pieces: needs.flatMap(\.pieces)) }

  private mutating func pinsFirst(_ claims: [Claim]) -> [Need] {
    let all = claims.map { need(for: $0) }
    return all.filter { $0.piece.pin != nil } + all.filter { $0.piece.pin == nil }
  }

  private mutating func need(for claim: Claim) -> Need {
    let span = Span(claim.period)
    if let unit = claim.unit, numbers[unit] == nil, numbers.count < size {
      numbers[unit] =
        plan.map { plan in
          let taken = Set(numbers.values)
          let spare = (0..<size).filter { !taken.contains($0) }
          return spare.first { plan.tracks[$0].slack(around: span) != nil } ?? spare[0]
        } ?? numbers.count
    }
    return Need(
      piece: Piece(span: span, pin: claim.unit.flatMap { numbers[$0] }), quantity: claim.quantity)
  }
}

extension Span {
  fileprivate init(_ period: Period) {
    self.init(start: period.start.millisecondsSince1970, end: period.end.millisecondsSince1970)
  }
}
