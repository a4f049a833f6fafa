import GearbusDatabase

/// Gives each store and handler of one transaction the things that it needs, and nothing else. It
/// has no rules of its own. Each feature adds its parts in its file `…Operations.swift`; the stores
/// here keep a cache, and so are made once.
final class Wiring {
  let context: CallContext
  let caller: RoomCaller
  let expired: ExpiredBookings
  let refusals: RefusalLog
  let schedules: ScheduleStore.Kept

  init(
    _ context: CallContext, caller: RoomCaller, expired: ExpiredBookings, refusals: RefusalLog,
    schedules: ScheduleStore.Kept
  ) {
    self.context = context
    self.caller = caller
    self.expired = expired
    self.refusals = refusals
    self.schedules = schedules
  }

  var transaction: Transaction { context.transaction }
  var now: Timestamp { context.now }

  /// The same for another time or author.
  func with(_ context: CallContext) -> Wiring {
    Wiring(context, caller: caller, expired: expired, refusals: refusals, schedules: schedules)
  }

  /// The same for somebody whose wish the service carries out. Nothing that it refuses counts as turned away.
  func acting(as role: Role) -> Wiring {
    Wiring(
      context, caller: RoomCaller(user: nil, role: role), expired: expired, refusals: RefusalLog(),
      schedules: schedules)
  }

  private(set) lazy var roomStore = RoomStore(context: context)
  private(set) lazy var groupStore = GroupStore(context: context)
  private(set) lazy var modelStore = ModelStore(
    context: context, groupStore: groupStore, history: history)
  private(set) lazy var personStore = PersonStore(context: context, history: history)
  private(set) lazy var risks = Risks(
    context: context, roomStore: roomStore, modelStore: modelStore, demandStore: demandStore,
    scheduleStore: scheduleStore)
}
