import GearbusDatabase
import GearbusRules

struct RoomHandlers {
  /// What a borrower signs until the room writes its own terms.
  private static let standardTerms = """
    I have received the equipment listed above in working order. I will look after it, return it \
    by the time that it is due, and tell the staff at once of any loss or damage.
    """
  private static let standardRenterTypes = [
    "student", "faculty", "staff", "public", "youth", "in class",
  ]

  let roomStore: RoomStore
  let groupStore: GroupStore
  let history: HistoryStore
  let expiry: BookingExpiry

  /// A new database gets a room to start with.
  func createFirstRoom() throws {
    if try roomStore.isEmpty() { _ = try create(CreateRoom(name: "Equipment room")) }
  }

  func create(_ request: CreateRoom) throws -> Room {
    var room = Room(
      id: .unique(prefix: "rom"), name: request.name.trimmed, timeZone: request.timeZone ?? "UTC",
      currency: request.currency ?? .dollar, terms: request.terms ?? Self.standardTerms,
      lateFeeSkipsClosedDays: true, version: 0)
    try roomStore.save(&room)
    for name in Self.standardRenterTypes {
      try groupStore.add(.renterType, name, in: room.id)
    }
    return room
  }

  func update(_ request: UpdateRoom) throws -> Room {
    let before = try roomStore.room(request.room)
    try before.require(version: request.version)
    var room = before
    try room.apply(request)
    guard room != before else { return room }
    try history.record(.changed, in: room.id, note: room.changes(from: before, withValues: true))
    try roomStore.save(&room)
    if (room.noShowMinutes, room.requestHours) != (before.noShowMinutes, before.requestHours) {
      try expiry.reschedule(in: room)
    }
    return room
  }

  func list(_ request: ListRooms) throws -> Page<Room> { try roomStore.page(request) }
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
    lateFeeSkipsClosedDays = request.lateFeeSkipsClosedDays ?? lateFeeSkipsClosedDays
    locksAfterSigning = request.locksAfterSigning ?? locksAfterSigning
    try Edit.apply(clearing: request.clear) { edit in
      edit.set("longestLoanHours", &longestLoanHours, to: request.longestLoanHours)
      edit.set("horizonDays", &horizonDays, to: request.horizonDays)
      edit.set("offerHours", &offerHours, to: request.offerHours)
      edit.set("bookingsPerPerson", &bookingsPerPerson, to: request.bookingsPerPerson)
      edit.set("piecesPerPerson", &piecesPerPerson, to: request.piecesPerPerson)
      edit.set("noShowMinutes", &noShowMinutes, to: request.noShowMinutes)
      edit.set("depositCap", &depositCap, to: request.depositCap)
      edit.set("lateFeeCap", &lateFeeCap, to: request.lateFeeCap)
      edit.set("lateFeeCapPercent", &lateFeeCapPercent, to: request.lateFeeCapPercent)
      edit.set("balanceLimit", &balanceLimit, to: request.balanceLimit)
    }
  }
}
