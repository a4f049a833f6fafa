import GearbusDatabase
import GearbusRules

/// Shares a draw's gear out. Each round gives everybody a turn at one wish: the first, then the second,
/// and so on. Within a round those who have got least go first, in the draw's order, which every
/// second round reverses.
struct Allocation {
  let now: Timestamp
  let personStore: PersonStore
  let history: HistoryStore
  let entryStore: DrawEntryStore
  let waitlistStore: WaitlistStore
  let offers: Offers

  func run(_ draw: DrawRecord) throws {
    var entries = try entryStore.all(in: draw.id)
    try personStore.preload(entries.map(\.person))
    for place in entries.indices {
      for rank in entries[place].wishes.indices
      where entries[place].wishes[rank].adjustment == .first {
        try take(rank, of: &entries[place], in: draw, turn: "Staff put it first")
      }
    }
    let favoured = entries.flatMap(\.wishes).count { $0.adjustment == .first && $0.choice != nil }
    let preface =
      favoured == 0 ? "" : "Staff put \(counted(favoured, "wish", plural: "wishes")) first. "
    for round in 0..<draw.mostWishes {
      let turns = Self.order(in: round, of: entries.map(\.granted)).filter {
        entries[$0].wishes.count > round && entries[$0].wishes[round].adjustment == nil
      }
      for (turn, place) in turns.enumerated() {
        try take(
          round, of: &entries[place], in: draw,
          turn:
            "\(preface)In round \(round + 1), \(turn == 0 ? "at the first turn" : "after " + counted(turn, "other turn"))"
        )
      }
    }
    try queueTheRest(of: &entries, in: draw)
    for (place, var entry) in zip(1..., entries) {
      entry.place = place
      for (rank, wish) in entry.wishes.enumerated() where wish.adjustment == .refused {
        entry.wishes[rank].reason = "Staff refused it: \(wish.adjustmentReason ?? "")"
      }
      try entryStore.write(&entry)
    }
  }

  /// The places in the draw's order, by how much each has.
  private static func order(in round: Int, of counts: [Int]) -> [Int] {
    let direction = round.isMultiple(of: 2) ? 1 : -1
    return counts.indices.sorted { (counts[$0], $0 * direction) < (counts[$1], $1 * direction) }
  }

  private func take(_ rank: Int, of entry: inout DrawEntryRecord, in draw: DrawRecord, turn: String)
    throws
  {
    let person = try personStore.person(entry.person)
    for (index, choice) in entry.wishes[rank].choices.enumerated() {
      switch try offers.booker.book(
        choice, for: person, by: .desk, waiving: Wish.settledRules, finishing: { $0.draw = draw.id }
      )
      {
      case .success(let booking):
        entry.wishes[rank].choice = index
        entry.wishes[rank].booking = booking.id
        return try history.record(.draw, on: booking, note: "\(draw.name): wish \(rank + 1)")
      case .failure(let obstacle):
        if index == 0 { entry.wishes[rank].reason = "\(turn): \(obstacle.message)" }
      }
    }
  }

  /// Those who got least come first here too, and nobody has a second place before all have one.
  private func queueTheRest(of entries: inout [DrawEntryRecord], in draw: DrawRecord) throws {
    let rest = entries.enumerated().flatMap { place, entry in
      entry.wishes.indices.filter {
        entry.wishes[$0].choice == nil && entry.wishes[$0].adjustment != .refused
      }
      .enumerated().map { (share: entry.granted + $0, place: place, rank: $1) }
    }
    var sequence = try waitlistStore.nextSequence(in: draw.room)
    for (_, place, rank) in rest.sorted(by: <) {
      let person = try personStore.person(entries[place].person)
      let wish = entries[place].wishes[rank].choices[0]
      var entry = WaitlistRecord(
        id: .unique(prefix: "wai"), room: draw.room, sequence: sequence, person: person.id,
        wish: wish,
        models: try offers.booker.facts(for: wish, of: person).models.keys.sorted(),
        isByDesk: false,
        waived: Wish.settledRules, draw: draw.id, joinedAt: now)
      sequence += 1
      try offers.attempt(&entry, isOffer: true)
      entries[place].wishes[rank].waits = entry.status == .waiting
    }
  }
}
