import GearbusBusClient
import GearbusContracts
import GearbusRules

/// A copy of what the counter needs, for the rooms at whose desk somebody works: the catalogue, people,
/// classes, rules, training, repairs, and the bookings that are open. Where debts block, it also has
/// those that owe, and where limits count them, those that have just ended.
struct Replica: Codable, Sendable {
  /// Past this many changes it is quicker to list everything again.
  private static let changeLimit = 2000
  private static let lookUpLimit = 200
  /// How late a loan can have come back, and still be found by a fresh listing.
  private static let lateLimit = Duration.days(30)

  var cursor = ""
  /// How far the room's clock is ahead of this machine's.
  var clockOffsetMs: Int64 = 0
  var user: Identity
  var rooms: [Room] = []
  // By their ids.
  var models: [String: GearModel] = [:]
  var units: [String: GearUnit] = [:]
  var people: [String: Person] = [:]
  var bookings: [String: Booking] = [:]
  // Nil in a copy that release 1.0.0 made.
  var refreshedAt: Timestamp?
  var classes: [RoomClass]?
  /// Those that are not over.
  var repairs: [Repair]?
  var rules: [LoanRule]?
  var trainings: [TrainingRecord]?

  private var desks: [Room.ID] { rooms.map(\.id).filter { user.role(in: $0).includes(.desk) } }

  /// Brings a copy up to date by the change feed, or makes one.
  static func refreshed(_ old: Replica?, through client: ServiceClient, clock: () -> Timestamp)
    async throws -> Replica
  {
    var client = client
    client.parameters = [:]
    let user = try await client.call(GetProfile()).identity
    var replica = old?.user == user ? old ?? Replica(user: user) : Replica(user: user)
    let before = clock().millisecondsSince1970
    if let time = try await client.call(Ping(service: "inventory")).time {
      replica.clockOffsetMs =
        time.millisecondsSince1970 - (before + clock().millisecondsSince1970) / 2
    }
    replica.refreshedAt = clock() + .milliseconds(replica.clockOffsetMs)
    replica.bookings = replica.bookings.filter { replica.isKept($1) }
    if try await !replica.catchUp(through: client) { try await replica.list(through: client) }
    return replica
  }

  /// The position comes first, so that what changes during the listing is read again next time.
  private mutating func list(through client: ServiceClient) async throws {
    cursor = try await client.call(ReadChanges(service: "inventory")).next
    rooms = try await client.items(ListRooms()).all()
    guard !desks.isEmpty else {
      throw ServiceError(.forbidden, "Working offline is for those who work a room's desk.")
    }
    models = [:]
    units = [:]
    people = [:]
    bookings = [:]
    try await listConditions(through: client)
    let limit = Limits.pageItems
    for room in desks {
      for try await model in client.items(ListModels(room: room, limit: limit)) {
        models[model.id.description] = model
      }
      for try await unit in client.items(ListUnits(room: room, limit: limit)) {
        units[unit.id.description] = unit
      }
      for try await person in client.items(ListPeople(room: room, limit: limit)) {
        people[person.id.description] = person
      }
      for status in [Booking.State.requested, .confirmed, .out] {
        for try await booking in client.items(
          ListBookings(room: room, status: status, limit: limit))
        { keep(booking) }
      }
      if let start = startOfPast(in: room) {
        let ended = ListBookings(
          room: room, status: .returned, from: RoomTime(start - Self.lateLimit), limit: limit)
        for try await booking in client.items(ended) { keep(booking) }
      }
      guard countsDebts(in: room) else { continue }
      for try await booking in client.items(ListBookings(room: room, owedNow: true, limit: limit)) {
        keep(booking)
      }
    }
  }

  /// What decides who may take which unit.
  private mutating func listConditions(through client: ServiceClient) async throws {
    classes = []
    repairs = []
    rules = []
    trainings = []
    for room in desks {
      classes? += try await client.items(ListClasses(room: room, include: ["students"])).all()
      repairs? += try await client.items(ListRepairs(room: room, over: false)).all()
      rules? += try await client.items(ListRules(room: room, limit: Limits.pageItems)).all()
      trainings? += try await client.items(ListTrainingRecords(room: room, limit: Limits.pageItems))
        .all()
    }
  }

  private func countsDebts(in room: Room.ID) -> Bool {
    rooms.contains { $0.id == room && $0.balanceLimit != nil }
  }

  /// From when loans that have ended count towards a limit. Nil if none do.
  private func startOfPast(in id: Room.ID) -> Timestamp? {
    let past = rooms.first { $0.id == id }?.pastThatCounts(
      under: (rules ?? []).filter { $0.room == id })
    return past.flatMap { past in refreshedAt.map { $0 - past } }
  }

  /// False if everything has to be listed instead.
  private mutating func catchUp(through client: ServiceClient) async throws -> Bool {
    guard !cursor.isEmpty, rules != nil else { return false }
    var changes: [Change] = []
    while true {
      let news: ReadChanges.Reply
      do {
        news = try await client.call(
          ReadChanges(service: "inventory", cursor: cursor, limit: Limits.pageItems))
      } catch let error as ServiceError where error.status == .conflict {
        return false
      }
      guard news.next != cursor else { break }
      cursor = news.next
      changes = changes + news.items
      guard changes.count <= Self.changeLimit else { return false }
    }
    let pasts = desks.map(startOfPast)
    if changes.contains(where: { $0.kind == "room" }) {
      let known = (desks, desks.map(countsDebts))
      rooms = try await client.items(ListRooms()).all()
      guard (desks, desks.map(countsDebts)) == known else { return false }
    }
    if changes.contains(where: {
      ["class", "repair", "person", "rule", "training"].contains($0.kind)
    }) {
      try await listConditions(through: client)
    }
    guard desks.map(startOfPast) == pasts else { return false }
    for room in desks {
      let changed = Dictionary(grouping: changes.filter { $0.room == room.description }, by: \.kind)
        .mapValues { Set($0.map(\.id)) }
      guard
        ["model", "person", "booking"].allSatisfy({ changed[$0]?.count ?? 0 <= Self.lookUpLimit })
      else { return false }
      try await reread(changed, in: room, through: client)
    }
    return true
  }

  private mutating func reread(
    _ ids: [String: Set<String>], in room: Room.ID, through client: ServiceClient
  ) async throws {
    for id in ids["model"] ?? [] {
      models[id] = try await client.call(ListModels(room: room, id: .init(id), archived: false))
        .items.first
    }
    for id in ids["person"] ?? [] {
      people[id] = try await client.call(ListPeople(room: room, id: .init(id), archived: false))
        .items.first
    }
    for id in ids["booking"] ?? [] {
      bookings[id] = try await client.call(ListBookings(room: room, id: .init(id))).items.first(
        where: isKept)
    }
    let changed = Array(ids["unit"] ?? [])
    for start in stride(from: 0, to: changed.count, by: Limits.pageItems) {
      let part = changed.dropFirst(start).prefix(Limits.pageItems)
      // One that has moved may be in another room's list already.
      for id in part where units[id]?.room == room { units[id] = nil }
      let request = ListUnits(room: room, ids: part.map { .init($0) }, limit: Limits.pageItems)
      for unit in try await client.call(request).items { units[unit.id.description] = unit }
    }
  }

  private func isKept(_ booking: Booking) -> Bool {
    // For a day, a count can still correct an assumed return.
    let mayReopen = booking.lines.flatMap(\.pieces).contains {
      $0.tally == .assumed && $0.returned.map { $0.at > (refreshedAt ?? $0.at) - .days(1) } == true
    }
    let stillCounts =
      booking.status == .returned
      && startOfPast(in: booking.room).map { start in
        booking.lines.flatMap(\.pieces).contains {
          ($0.returned ?? $0.lost)?.at ?? booking.to ?? start > start
        }
      } == true
    return booking.status.isOpen || mayReopen || stillCounts
      || (booking.balance != 0 && countsDebts(in: booking.room))
  }

  /// Takes a booking as it is now, and marks its units to match.
  mutating func keep(_ booking: Booking) {
    bookings[booking.id.description] = isKept(booking) ? booking : nil
    let pieces = booking.lines.flatMap(\.pieces)
    for id in pieces.compactMap(\.unit) where units[id.description]?.booking == booking.id {
      units[id.description]?.booking = nil
    }
    for piece in pieces where piece.stage == .out {
      units[piece.unit?.description ?? ""]?.booking = booking.id
    }
  }
}
