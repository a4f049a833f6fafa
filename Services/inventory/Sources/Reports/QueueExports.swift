import GearbusDatabase
import GearbusRules

/// The tables that are only for reading. Their headings are chosen so that an import takes none of
/// them for gear or bookings.
struct QueueExports {
  private typealias Columns<Item> = [(String, (Item) throws -> Table.Cell)]

  /// One wish of one person.
  private struct DrawRow {
    var draw: Draw
    var entry: DrawEntry
    var rank: Int

    var outcome: DrawOutcome? { entry.outcomes?[rank] }
    var adjustment: DrawAdjustment? { entry.adjustments?.first { $0.wish == rank } }
    /// The one that was granted, or else the first.
    var choice: DrawChoice { entry.wishes[rank].choices[outcome?.choice ?? 0] }

    var outcomeName: String? {
      outcome.map {
        $0.choice.map { $0 == 0 ? "granted" : "alternative \($0)" }
          ?? (adjustment?.kind == .refused ? "refused" : $0.waits ? "waiting list" : "not granted")
      }
    }
  }

  let unitStore: UnitStore
  let repairStore: RepairStore
  let personStore: PersonStore
  let bookingStore: BookingStore
  let waitlistStore: WaitlistStore
  let waitlistHandlers: WaitlistHandlers
  let drawStore: DrawStore
  let drawEntryStore: DrawEntryStore
  let drawPresenter: DrawPresenter

  func repairs(of room: Room) throws -> Table {
    let columns: Columns<Repair> = [
      ("Unit", { .text($0.tag) }), ("Unit Model", { .text(try unitStore.find($0.unit).modelName) }),
      ("From", { .time($0.from.in(room.zone)) }), ("To", { .time($0.to?.in(room.zone)) }),
      ("Due", { .day($0.due) }), ("Vendor", { .text($0.vendor) }), ("Cost", { .money($0.cost) }),
      ("Service", { .text($0.isService == true ? "yes" : "no") }), ("Note", { .text($0.note) }),
    ]
    return try Table(
      "Repairs", of: repairStore.all(where: "room = \(room.id) ORDER BY starts, id"),
      currency: room.currency, columns)
  }

  func waitlist(of room: Room) throws -> Table {
    let entries = try waitlistHandlers.present(
      waitlistStore.all(where: "room = \(room.id) ORDER BY sequence"))
    let columns: Columns<WaitlistEntry> = [
      ("Place", { .number($0.status == .waiting ? $0.position : nil) }),
      ("Status", { .text($0.status.name) }), ("Wanted", { Self.cell($0.lines) }),
      ("From", { .time($0.from) }), ("To", { .time($0.to) }), ("Joined", { .time($0.joinedAt) }),
      ("Reason", { .text($0.reason) }), ("Booking", { try number(of: $0.booking) }),
      ("Offered Until", { .time($0.offeredUntil) }),
      ("Draw", { .text(try $0.draw.map { try drawStore.find($0).name }) }),
      ("Notes", { .text($0.notes) }),
    ]
    return try Table(
      "Waiting List", of: entries, currency: room.currency,
      Table.borrowerColumns { try personStore.person($0.person) } + columns)
  }

  /// Until a draw closes its order is a secret, so its entries stand by name.
  func draws(of room: Room) throws -> Table {
    let rows = try drawStore.all(where: "room = \(room.id) ORDER BY starts, id").flatMap { record in
      let draw = try drawPresenter.present(record)
      return try drawPresenter.present(drawEntryStore.all(in: record.id), in: record).sorted {
        ($0.place ?? 0, $0.personName, $0.person) < ($1.place ?? 0, $1.personName, $1.person)
      }
      .flatMap { entry in entry.wishes.indices.map { DrawRow(draw: draw, entry: entry, rank: $0) } }
    }
    let head: Columns<DrawRow> = [
      ("Draw", { .text($0.draw.name) }), ("Draw Status", { .text($0.draw.status.name) }),
      ("Place", { .number($0.entry.place) }),
    ]
    let wish: Columns<DrawRow> = [
      ("Wish", { .number($0.rank + 1) }), ("Wanted", { Self.cell($0.choice.lines) }),
      ("From", { .time($0.choice.from.moment(in: room.zone)) }),
      ("To", { .time($0.choice.to.moment(in: room.zone)) }),
      ("Outcome", { .text($0.outcomeName) }), ("Booking", { try number(of: $0.outcome?.booking) }),
      ("Reason", { .text($0.outcome?.reason) }),
      ("Adjustment", { .text($0.adjustment.map { "\($0.kind): \($0.reason)" }) }),
    ]
    return try Table(
      "Draws", of: rows, currency: room.currency,
      head + Table.borrowerColumns { try personStore.person($0.entry.person) } + wish)
  }

  private func number(of booking: Booking.ID?) throws -> Table.Cell {
    .number(try booking.map { try bookingStore.outline(of: $0).number })
  }

  private static func cell(_ lines: [WantedGear]) -> Table.Cell {
    let words = lines.map { line in
      "\(line.quantity) x \(line.name ?? "a deleted model")"
        + (line.tags?.joined(separator: ", ").nonEmpty.map { " (\($0))" } ?? "")
    }
    return .text(words.joined(separator: "\n"))
  }
}
