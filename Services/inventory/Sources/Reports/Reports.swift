import GearbusDatabase

extension Ledger {
  private typealias Days = ClosedRange<CalendarDay>

  func report(_ request: GetReport) throws -> Report {
    try figures(request.kind, from: request.from, to: request.to, in: room(request.room)).report
  }

  func figures(_ kind: Report.Kind, from: CalendarDay?, to: CalendarDay?, in room: Room) throws
    -> Figures
  {
    // Demand is for days to come as well.
    let last = to ?? now.in(room.zone).day.adding(days: kind == .turnedAway ? 365 : 0)
    let first = from ?? (to ?? now.in(room.zone).day).adding(days: -364)
    guard first <= last else {
      throw ServiceError.invalid(field: "from", "must not be after `to`, \(last)")
    }
    let period = Period(start: room.period(of: first).start, end: room.period(of: last).end)
    return switch kind {
    case .use: try use(in: room, first...last, period)
    case .turnedAway: try turnedAway(in: room, first...last, period)
    case .overdue: try overdue(in: room)
    case .revenue: try revenue(in: room, first...last, period)
    case .deposits: try deposits(in: room)
    default: try value(in: room)
    }
  }

  private func use(in room: Room, _ days: Days, _ whole: Period) throws -> Figures {
    let period = Period(start: whole.start, end: min(whole.end, now))
    var uses: [GearModel.ID: (bookings: Set<Booking.ID>, time: Double)] = [:]
    _ = try transaction.rows(
      """
      SELECT booking, model, quantity, stage, starts, ends FROM holds
      WHERE model IN (SELECT id FROM models WHERE room = \(room.id)) AND starts < \(period.end)
        AND (stage = 'out' OR (ends >= \(period.start) AND stage NOT IN ('held', 'prepped', 'released')))
      """
    ) { row in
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
    let models = try all(GearModel.self, where: "room = \(room.id) ORDER BY search_key").filter {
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

  private func turnedAway(in room: Room, _ days: Days, _ period: Period) throws -> Figures {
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
    for booking in try all(
      BookingRecord.self,
      where:
        "ends > \(period.start) AND starts >= \(period.start) AND starts < \(period.end) AND status IN ('declined', 'cancelled') AND room || '' = \(room.id)"
    )
    where booking.status == .declined || booking.statusReason == "expired" {
      for model in booking.lines.compactMap(\.model).withoutRepeats {
        counts[model, default: [0, 0, 0, 0]][booking.status == .declined ? 2 : 3] += 1
      }
    }
    let rows = try all(GearModel.self, where: "room = \(room.id) ORDER BY search_key").compactMap {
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

  private func overdue(in room: Room) throws -> Figures {
    let rows = try all(
      BookingRecord.self,
      where:
        "status = 'out' AND ends + 0 <= \(now) AND room || '' = \(room.id) ORDER BY ends + 0, number"
    ).map { booking -> [Table.Cell] in
      let person = try person(booking.person)
      let gear = try booking.lines.filter(\.isPooled).flatMap { line in
        try line.pieces.filter { $0.stage == .out }.map { piece in
          try piece.tag.map { "\($0) (\(try name(of: line)))" }
            ?? "\(piece.quantity) x \(name(of: line))"
        }
      }
      return [
        .number(booking.number), .text(person.name), .text(person.email), .text(person.phone),
        .time(booking.period.end.in(room.zone)),
        .number(Period(start: booking.period.end, end: now).startedDays(in: room.zone)),
        .money(booking.accruingFee(in: room, at: now)),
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

  private func revenue(in room: Room, _ days: Days, _ period: Period) throws -> Figures {
    var months = [String: [Money]]()
    var foreign = false
    func add(_ amount: Money, _ currency: Currency, at time: Timestamp, to column: Int) {
      foreign = foreign || currency != room.currency
      if currency == room.currency {
        months[String(time.in(room.zone).day.description.prefix(7)), default: [0, 0, 0, 0, 0]][
          column] += amount
      }
    }
    for booking in try all(
      BookingRecord.self,
      where:
        "ends > \(period.start) AND starts >= \(period.start) AND starts < \(period.end) AND status IN ('confirmed', 'out', 'returned') AND room || '' = \(room.id)"
    )
    where booking.hasCrossedDesk {
      add(
        booking.bill.total - booking.bill.tax, booking.bill.currency, at: booking.period.start,
        to: 0)
      add(booking.bill.tax, booking.bill.currency, at: booking.period.start, to: 1)
    }
    for entry in try entries(
      where:
        "room = \(room.id) AND at >= \(period.start) AND at < \(period.end) AND kind NOT IN ('deposit', 'deposit-refund')"
    ) {
      add(
        entry.amount, entry.currency, at: entry.at,
        to: entry.kind == .payment ? 3 : entry.kind == .refund ? 4 : 2)
    }
    var figures = Figures(
      .revenue, "Revenue", in: room, days: days,
      columns: [
        "Month": .text, "Rentals+": .money, "Tax+": .money, "Fees+": .money, "Payments+": .money,
        "Refunds+": .money, "Net Paid+": .money,
      ],
      rows: months.sorted { $0.key < $1.key }.map {
        [.text($0)] + ($1 + [$1[3] - $1[4]]).map(Table.Cell.money)
      },
      notes:
        "Rentals are loans that went out, by the month of their start. Fees, payments and refunds are by their own dates. Deposits are no revenue."
    )
    if foreign {
      figures.notes.append("Amounts from when the room had another currency are left out.")
    }
    return figures
  }

  private func deposits(in room: Room) throws -> Figures {
    let held = try all(BookingRecord.self, where: "owing = 1 AND room = \(room.id) ORDER BY number")
      .filter { $0.bill.depositHeld != 0 }
    return Figures(
      .deposits, "Deposits held", in: room,
      columns: [
        "Booking": .number, "Borrower": .text, "Status": .text, "Due": .time, "Deposit+": .money,
      ],
      rows: try held.map {
        [
          .number($0.number), .text(try person($0.person).name), .text($0.status.name),
          .time($0.period.closedEnd?.in(room.zone)), .money($0.bill.depositHeld),
        ]
      }, notes: "A deposit on a booking that is over is waiting to be given back.")
  }

  private func value(in room: Room) throws -> Figures {
    var owned: [GearModel.ID: (count: Int, priced: Int, cost: Money)] = [:]
    _ = try transaction.rows(
      "SELECT record FROM units WHERE room = \(room.id) AND condition NOT IN ('lost', 'retired')"
    ) { row in
      let unit = try Self.decode(GearUnit.self, row["record"])
      let had = owned[unit.model] ?? (0, 0, 0)
      owned[unit.model] = (
        had.count + 1, had.priced + (unit.purchaseCost == nil ? 0 : 1),
        had.cost + (unit.purchaseCost ?? 0)
      )
    }
    let rows = try all(
      GearModel.self,
      where: "room = \(room.id) AND kind <> 'space' ORDER BY category_key, search_key"
    ).compactMap { model -> [Table.Cell]? in
      let units = owned[model.id]
      let count = model.stock ?? owned[model.id]?.count ?? 0
      guard count > 0 else { return nil }
      return [
        .text(model.name), .text(model.category), .number(count), .money(units?.cost),
        .money(model.replacementValue?.times(count) ?? units?.cost),
        .number(model.replacementValue == nil ? count - (units?.priced ?? 0) : 0),
      ]
    }
    return Figures(
      .value, "Inventory value", in: room,
      columns: [
        "Model": .text, "Category": .text, "Pieces+": .number, "Purchase Cost+": .money,
        "Replacement Value+": .money, "Unvalued+": .number,
      ],
      rows: rows,
      notes:
        "Lost and retired units are left out. Where a model has no replacement value, its units' purchase costs stand in; unvalued pieces have neither."
    )
  }
}
