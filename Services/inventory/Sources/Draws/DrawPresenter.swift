import GearbusCrypto
import GearbusDatabase
import GearbusRules

/// Turns a draw's records into what clients see. The order is a secret until it closes, and what staff
/// have decided until it is confirmed.
struct DrawPresenter {
  let now: Timestamp
  let caller: RoomCaller
  let roomStore: RoomStore
  let modelStore: ModelStore
  let personStore: PersonStore
  let entryStore: DrawEntryStore

  func isPublished(_ draw: DrawRecord) -> Bool {
    now >= draw.closesAt || draw.outcome == .confirmed
  }

  func present(_ draw: DrawRecord) throws -> Draw {
    let zone = try roomStore.room(draw.room).zone
    return Draw(
      id: draw.id, room: draw.room, name: draw.name, from: draw.period.start.in(zone),
      to: draw.period.end.in(zone),
      models: draw.models, opensAt: draw.opensAt.in(zone), closesAt: draw.closesAt.in(zone),
      mostWishes: draw.mostWishes,
      status: draw.status(at: now), seedDigest: Digest.sha256(text: draw.seed),
      seed: isPublished(draw) ? draw.seed : nil,
      entrants: try entryStore.count(in: draw.id), version: draw.version)
  }

  func present(_ entries: [DrawEntryRecord], in draw: DrawRecord) throws -> [DrawEntry] {
    let zone = try roomStore.room(draw.room).zone
    let places = try isPublished(draw) ? entryStore.places(in: draw.id) : [:]
    let isConfirmed = draw.outcome == .confirmed
    try personStore.preload(entries.map(\.person))
    return try entries.map { entry in
      let adjustments = entry.wishes.enumerated().compactMap { rank, wish in
        wish.adjustment.map {
          DrawAdjustment(wish: rank, kind: $0, reason: wish.adjustmentReason ?? "")
        }
      }
      let wishes = try entry.wishes.map { wish in
        DrawWish(
          choices: try wish.choices.map {
            DrawChoice(
              from: RoomTime($0.period.start.in(zone)), to: RoomTime($0.period.end.in(zone)),
              lines: try $0.gear { try modelStore.lookUp($0)?.name })
          })
      }
      return DrawEntry(
        id: entry.id, room: entry.room, draw: draw.id, person: entry.person,
        personName: try personStore.person(entry.person).name,
        wishes: wishes, place: entry.place ?? places[entry.ticket],
        adjustments: adjustments.isEmpty || !(isConfirmed || caller.worksDesk) ? nil : adjustments,
        outcomes: isConfirmed
          ? entry.wishes.map {
            DrawOutcome(
              choice: $0.choice, booking: $0.booking, waits: $0.waits == true, reason: $0.reason)
          } : nil,
        version: entry.version)
    }
  }

  /// Of a draw that is confirmed.
  func result(of draw: DrawRecord) throws -> DrawResult {
    let entries = try entryStore.all(in: draw.id)
    let summary = entries.map {
      "\($0.person) \($0.wishes.map { $0.choice ?? ($0.waits == true ? -1 : -2) })"
    }
    return DrawResult(
      draw: try present(draw), entries: try present(entries, in: draw),
      served: entries.count { $0.granted > 0 },
      granted: entries.map(\.granted).reduce(0, +),
      digest: Digest.sha256(text: summary.joined(separator: "\n")))
  }
}
