import GearbusDatabase
import GearbusRules

/// Takes people's wishes, and staff's decisions about them.
struct DrawEntryHandlers {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let personStore: PersonStore
  let history: HistoryStore
  let borrowerRules: BorrowerRules
  let booker: WishBooker
  let drawStore: DrawStore
  let entryStore: DrawEntryStore
  let presenter: DrawPresenter

  func enter(_ request: EnterDraw) throws -> DrawEntry {
    let draw = try drawStore.find(request.draw, field: "draw")
    let person = try personStore.borrower(
      request.person, in: draw.room, field: "person", for: caller)
    try draw.require(.open, toBe: "entered", at: now)
    guard request.wishes.count <= draw.mostWishes else {
      throw ServiceError.invalid(
        field: "wishes", "are \(request.wishes.count), and this draw takes \(draw.mostWishes)")
    }
    let old = try entryStore.entry(of: person.id, in: draw.id)
    guard try old != nil || entryStore.count(in: draw.id) < EnterDraw.entrantLimit else {
      throw ServiceError(
        .conflict,
        "The draw has \(EnterDraw.entrantLimit) entries, which is the most that it may have.")
    }
    var entry =
      old
      ?? DrawEntryRecord(
        id: .unique(prefix: "dre"), room: draw.room, draw: draw.id, person: person.id,
        ticket: draw.ticket(of: person.id))
    entry.wishes = try request.wishes.enumerated().map { rank, wish in
      .init(
        choices: try wish.choices.enumerated().map {
          try checked($1, at: (rank, $0), in: draw, for: person)
        })
    }
    if entry != old, old != nil || !entry.wishes.isEmpty {
      let note =
        entry.wishes.isEmpty ? "withdrawn" : counted(entry.wishes.count, "wish", plural: "wishes")
      try history.record(.draw, in: draw.room, person: person.id, note: "\(draw.name): \(note)")
      try entry.wishes.isEmpty ? entryStore.delete(entry) : entryStore.write(&entry)
    }
    return try presenter.present([entry], in: draw)[0]
  }

  func adjust(_ request: AdjustDraw) throws -> DrawEntry {
    let draw = try drawStore.find(request.id)
    try draw.require(.closed, toBe: "adjusted", at: now)
    var entry = try entryStore.entry(of: request.person, in: draw.id).orNotFound(
      "person", "names nobody who has entered this draw")
    try Check.range(request.wish, 0...(entry.wishes.count - 1), field: "wish")
    entry.wishes[request.wish].adjustment = request.kind
    entry.wishes[request.wish].adjustmentReason =
      request.kind == nil ? nil : request.reason?.trimmed
    try history.record(
      .draw, in: draw.room, person: entry.person,
      note:
        "\(draw.name): wish \(request.wish + 1) \(request.kind.map { "\($0): \(request.reason ?? "")" } ?? "left to the draw")"
    )
    try entryStore.write(&entry)
    return try presenter.present([entry], in: draw)[0]
  }

  func list(_ request: ListDrawEntries) throws -> Page<DrawEntry> {
    let draw = try drawStore.find(request.draw, field: "draw")
    let page = try entryStore.page(request, inOrder: presenter.isPublished(draw), for: caller)
    return Page(items: try presenter.present(page.items, in: draw), next: page.next)
  }

  /// In all draws.
  func entries(of person: Person.ID) throws -> [DrawEntry] {
    try entryStore.all(of: person).flatMap {
      try presenter.present([$0], in: drawStore.find($0.draw))
    }
  }

  private func checked(
    _ choice: DrawChoice, at place: (wish: Int, choice: Int), in draw: DrawRecord,
    for person: Person
  ) throws -> Wish {
    let room = try roomStore.room(draw.room)
    do {
      let wish = Wish(
        period: try Period(from: choice.from, to: .at(choice.to), in: room),
        lines: choice.lines.map { .init(model: $0.model, quantity: $0.quantity) })
      let facts = try booker.facts(for: wish, of: person)
      let booking = try booker.draft(wish, by: .member, given: facts)
      guard wish.period.overlaps(draw.period), wish.period.start >= draw.closesAt else {
        throw ServiceError(
          .invalid,
          "The loan has to start after the draw closes, and to overlap its period, \(draw.period.words(in: room.zone))."
        )
      }
      guard booking.models.contains(where: draw.models.contains) else {
        throw ServiceError(.invalid, "None of its gear is in this draw. Book it as usual.")
      }
      let breaches = try borrowerRules.breaches(ofWish: booking, isAlone: true, given: facts)
      if let breach = breaches.first(where: { !Wish.settledRules.contains($0.rule) }
      ) {
        throw breach.refusal
      }
      return wish
    } catch var error as ServiceError where error.isRefusal {
      error.message =
        "Wish \(place.wish + 1)\(place.choice > 0 ? ", alternative \(place.choice)" : ""): \(error.plainMessage)"
      error.details["field"] = .string("wishes[\(place.wish)].choices[\(place.choice)]")
      throw error
    }
  }
}
