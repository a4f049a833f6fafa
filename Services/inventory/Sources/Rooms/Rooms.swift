import GearbusDatabase

extension Room: Stored {
  static let table: SQL = "rooms"
  static let noun = "room"
  /// What a borrower signs until the room writes its own terms.
  static let standardTerms = """
    I have received the equipment listed above in working order. I will look after it, return it \
    by the time that it is due, and tell the staff at once of any loss or damage.
    """

  var room: ID { id }
  var columns: Columns { ["name": name] }
}

extension Ledger {
  private static let standardRenterTypes = [
    "student", "faculty", "staff", "public", "youth", "in class",
  ]

  /// The room with this id, or with nil the oldest.
  func room(_ id: Room.ID?) throws -> Room {
    if let known = rooms[id] { return known }
    let room = try all(Room.self, where: id.map { "id = \($0)" } ?? "position = 1").first
      .orNotFound("room", "names no room")
    rooms[id] = room
    rooms[room.id] = room
    return room
  }

  /// A new database gets a room to start with.
  func createFirstRoom() throws {
    if try !exists("rooms") { _ = try createRoom(CreateRoom(name: "Equipment room")) }
  }

  func createRoom(_ request: CreateRoom) throws -> Room {
    var room = Room(
      id: .unique(prefix: "rom"), name: request.name.trimmed, timeZone: request.timeZone ?? "UTC",
      currency: request.currency ?? .dollar, terms: request.terms ?? Room.standardTerms, version: 0)
    try store(&room)
    try transaction.run(
      "UPDATE rooms SET position = \(nextNumber(in: "rooms")) WHERE id = \(room.id)")
    for name in Self.standardRenterTypes {
      _ = try createGroup(CreateGroup(room: room.id, kind: .renterType, name: name))
    }
    return room
  }

  func updateRoom(_ request: UpdateRoom) throws -> Room {
    let before = try room(request.room)
    try before.require(version: request.version)
    var room = before
    try room.apply(request)
    guard room != before else { return room }
    try record(.changed, in: room.id, note: room.changes(from: before, withValues: true))
    try store(&room)
    rooms = [:]
    if (room.noShowMinutes, room.requestHours) != (before.noShowMinutes, before.requestHours) {
      try rescheduleExpiries(in: room)
    }
    return room
  }

  func listRooms(_ request: ListRooms) throws -> Page<Room> {
    try page(request, of: Room.self, where: .all(), by: Order(nil, among: ["age": "position"])) {
      $0
    }
  }
}

extension Room {
  fileprivate mutating func apply(_ request: UpdateRoom) throws {
    name = request.name?.trimmed ?? name
    timeZone = request.timeZone ?? timeZone
    currency = request.currency ?? currency
    terms = request.terms ?? terms
    signatures = request.signatures ?? signatures
    openingHours = request.openingHours ?? openingHours
    closedDays = request.closedDays?.withoutRepeats.sorted() ?? closedDays
    bufferMinutes = request.bufferMinutes ?? bufferMinutes
    noticeMinutes = request.noticeMinutes ?? noticeMinutes
    autoConfirm = request.autoConfirm ?? autoConfirm
    blocksOverdue = request.blocksOverdue ?? blocksOverdue
    requestHours = request.requestHours ?? requestHours
    graceMinutes = request.graceMinutes ?? graceMinutes
    lateDays = request.lateDays ?? lateDays
    taxPercent = request.taxPercent ?? taxPercent
    lateFeePercent = request.lateFeePercent ?? lateFeePercent
    try Edit.apply(clearing: request.clear) { edit in
      edit.set("longestLoanHours", &longestLoanHours, to: request.longestLoanHours)
      edit.set("horizonDays", &horizonDays, to: request.horizonDays)
      edit.set("bookingsPerPerson", &bookingsPerPerson, to: request.bookingsPerPerson)
      edit.set("piecesPerPerson", &piecesPerPerson, to: request.piecesPerPerson)
      edit.set("noShowMinutes", &noShowMinutes, to: request.noShowMinutes)
      edit.set("depositCap", &depositCap, to: request.depositCap)
    }
  }
}
