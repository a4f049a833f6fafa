import GearbusDatabase

extension Ledger {
  func listTimeline(_ request: ListTimeline) throws -> Page<TimelineRow> {
    let room = try room(
      request.model.map { try find(GearModel.self, $0, in: request.room, field: "model").room }
        ?? request.room)
    let period = try Period(from: request.from, to: .at(request.to), in: room)
    guard period.end <= period.start + .days(ListTimeline.dayLimit) else {
      throw ServiceError.invalid(
        field: "to", "must be within \(ListTimeline.dayLimit) days of `from`")
    }
    let filter = SQL.all(
      "room = \(room.id)", .archived(nil, id: request.model),
      request.category.map { "category_key = \($0.matchKey)" })
    return try page(
      request, of: GearModel.self, where: filter, by: Order(nil, among: ["name": "search_key"])
    ) { model in
      let spans = try Dictionary(
        grouping: spans(of: model.id, during: period, in: room), by: \.unit
      ).mapValues { $0.map(\.span).sorted { $0.from < $1.from } }
      let tracks = try transaction.rows(
        "SELECT id, tag, condition FROM units WHERE model = \(model.id) ORDER BY tag_key"
      ) {
        try TimelineRow.Track(
          unit: $0["id"], tag: $0["tag"], condition: $0["condition"],
          spans: spans[$0["id"] as GearUnit.ID] ?? [])
      }
      return TimelineRow(
        model: model.id, name: model.name, total: model.size,
        units: tracks.filter { $0.condition != .retired || !$0.spans.isEmpty },
        unassigned: spans[nil] ?? [])
    }
  }

  private func spans(of model: GearModel.ID, during period: Period, in room: Room) throws -> [(
    unit: GearUnit.ID?, span: TimelineRow.Span
  )] {
    let select: SQL = """
      SELECT holds.*, number, status, person FROM holds CROSS JOIN bookings
      WHERE model = \(model) AND holds.starts < \(period.end) AND bookings.id = booking
      """
    let loans = try transaction.rows(
      "\(select) AND holds.ends > \(period.start) AND stage NOT IN ('out', 'released') UNION ALL \(select) AND stage = 'out'"
    ) { row in
      let stage = try Booking.Stage(name: row["stage"])
      let person = try person(row["person"])
      let end = try row["ends"] as Timestamp
      let isOverdue = stage == .out && end <= now
      let span = try TimelineRow.Span(
        from: (row["starts"] as Timestamp).in(room.zone),
        to: end == Period.never ? nil : (isOverdue ? now : end).in(room.zone),
        quantity: row["quantity"],
        booking: row["booking"], number: row["number"], status: row["status"], stage: stage,
        overdue: isOverdue, personName: person.name, renterType: person.renterType)
      return (unit: try row["unit"] as GearUnit.ID?, span: span)
    }
    let repairs = try all(
      Repair.self,
      where:
        "ends > \(period.start) AND starts < \(period.end) AND unit IN (SELECT id FROM units WHERE model = \(model))"
    )
    return loans.filter { $0.span.to ?? Period.never >= period.start }
      + repairs.map { ($0.unit, TimelineRow.Span(from: $0.from, to: $0.to, repair: $0.id)) }
  }
}
