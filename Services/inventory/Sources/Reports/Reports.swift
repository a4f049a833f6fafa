import GearbusDatabase
import GearbusRules

struct Reports {
  let now: Timestamp
  let roomStore: RoomStore
  let usageReports: UsageReports
  let moneyReports: MoneyReports

  func report(_ request: GetReport) throws -> Report {
    try figures(request.kind, from: request.from, to: request.to, in: roomStore.room(request.room))
      .report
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
    case .use: try usageReports.use(in: room, first...last, period)
    case .turnedAway: try usageReports.turnedAway(in: room, first...last, period)
    case .overdue: try usageReports.overdue(in: room)
    case .revenue: try moneyReports.revenue(in: room, first...last, period)
    case .deposits: try moneyReports.deposits(in: room)
    default: try moneyReports.value(in: room)
    }
  }
}
