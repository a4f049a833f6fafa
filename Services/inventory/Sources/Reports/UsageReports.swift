import GearbusDatabase
import GearbusRules

/// How the gear is used, and where there is too little of it.
struct UsageReports {
  let transaction: Transaction
  let now: Timestamp
  let expired: ExpiredBookings
  let gear: GearLookup
  let modelStore: ModelStore
  let personStore: PersonStore
  let bookingStore: BookingStore

  func use(in room: Room, _ days: ClosedRange<CalendarDay>, _ whole: Period) throws -> Figures {
    let period = Period(start: whole.start, end: min(whole.end, now))
    var uses: [GearModel.ID: (bookings: Set<Booking.ID>, time: Double)] = [:]
    _ = try transaction.rows(
      """
      SELECT booking, model, quantity, stage, starts, ends FROM holds
      WHERE model IN (SELECT id FROM models WHERE room = \(room.id)) AND starts < \(period.end)
        AND (stage = 'out' OR (ends >= \(period.start) AND stage <> 'released'))
      """
    ) { row in
      guard try expired.stage(of: row).hasCrossedDesk else { return }
      let away = try Period(start: row["starts"], end: row["stage"] == "out" ? now : row["ends"])
        .clipped(to: period)
      let time =
        Double(max(0, away.end.millisecondsSince1970 - away.start.millisecondsSince1970))
        * (try row["quantity"] as Double)
      let model: GearModel.ID = try row["model"]
      uses[model, default: ([], 0)].bookings.insert(try row["booking"])
      uses[model]?.time += time
    }
    let length = Double(period.end.millisecondsSince1970 - period.start.millisecondsSince1970)
    let models = try modelStore.all(in: room.id).filter {
      !$0.archived || uses[$0.id] != nil
    }
    let shares = models.map {
      $0.size > 0 && length > 0 ? (uses[$0.id]?.time ?? 0) / length / Double($0.size) : 0
    }
    return Figures(
      .use, "Use per model", in: room, days: days,
      columns: [
        "Model": .text, "Category": .text, "Pieces+": .number, "Loans": .number,
        "Days Out": .number, "Use": .percent,
      ],
      rows: zip(models, shares).sorted { $0.1 > $1.1 }.map { model, share in
        [
          .text(model.name), .text(model.category), .number(model.size),
          .number(uses[model.id]?.bookings.count ?? 0),
          .decimal(((uses[model.id]?.time ?? 0) / 8_640_000).rounded() / 10),
          .decimal((min(1, share) * 1000).rounded() / 10),
        ]
      },
      notes:
        "Use is the time that pieces were out, as a share of the time up to now, for as many pieces as there are today."
    )
  }

  func turnedAway(in room: Room, _ days: ClosedRange<CalendarDay>, _ period: Period) throws
    -> Figures
  {
    var counts: [GearModel.ID: [Int]] = [:]
    _ = try transaction.rows(
      """
      SELECT COALESCE((SELECT survivor FROM merges WHERE id = model), model) AS model, short FROM refusals
      WHERE room = \(room.id) AND day >= \(days.lowerBound) AND day <= \(days.upperBound)
      """
    ) { row in
      let model: GearModel.ID = try row["model"]
      let had = counts[model] ?? [0, 0, 0, 0]
      counts[model] = try [had[0] + 1, max(had[1], row["short"]), 0, 0]
    }
    for booking in try bookingStore.all(
      where:
        "ends > \(period.start) AND starts >= \(period.start) AND starts < \(period.end) AND status IN ('declined', 'cancelled') AND room || '' = \(room.id)"
    )
    where booking.status == .declined || booking.statusReason == "expired" {
      for model in booking.lines.compactMap(\.model).withoutRepeats {
        counts[model, default: [0, 0, 0, 0]][booking.status == .declined ? 2 : 3] += 1
      }
    }
    let rows = try modelStore.all(in: room.id).compactMap {
      model in counts[model.id].map { (model, $0) }
    }
    return Figures(
      .turnedAway, "Demand that was turned away", in: room, days: days,
      columns: [
        "Model": .text, "Pieces": .number, "Refused+": .number, "Most Short": .number,
        "Declined+": .number, "Expired+": .number,
      ],
      rows: rows.sorted { $0.1[0] > $1.1[0] }.map {
        [.text($0.name), .number($0.size)] + $1.map(Table.Cell.number)
      },
      notes:
        "By the day that the gear was wanted. Somebody who tries again for the same day counts once."
    )
  }

  func overdue(in room: Room) throws -> Figures {
    let rows = try bookingStore.all(
      where:
        "status = 'out' AND ends + 0 <= \(now) AND room || '' = \(room.id) ORDER BY ends + 0, number"
    ).map { booking -> [Table.Cell] in
      let person = try personStore.person(booking.person)
      let gear = try booking.lines.filter(\.isPooled).flatMap { line in
        try line.pieces.filter { $0.stage == .out }.map { piece in
          let name = try line.model.map(modelStore.name) ?? ""
          return piece.tag.map { "\($0) (\(name))" } ?? "\(piece.quantity) x \(name)"
        }
      }
      return [
        .number(booking.number), .text(person.name), .text(person.email), .text(person.phone),
        .time(booking.period.end.in(room.zone)),
        .number(Period(start: booking.period.end, end: now).startedDays(in: room.zone)),
        .money(try booking.accruingFee(in: room, at: now, gear: self.gear)),
        .text(String(gear.joined(separator: ", ").prefix(2000))),
      ]
    }
    return Figures(
      .overdue, "Overdue gear", in: room,
      columns: [
        "Booking": .number, "Borrower": .text, "Email": .text, "Phone": .text, "Due": .time,
        "Days Late": .number, "Late Fee+": .money, "Gear": .text,
      ],
      rows: rows, notes: "The late fee is what it would be if the gear came back now.")
  }
}
