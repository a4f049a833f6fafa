import GearbusDatabase

/// A room as it is stored.
struct RoomRecord: StoredRecord {
  var id: Room.ID
  var name: String
  var timeZone: String
  var currency: Currency
  var terms: String
  var signatures: Bool
  var openingHours: [OpeningSpan]
  var closedDays: [CalendarDay]
  var bufferMinutes: Int
  var noticeMinutes: Int
  var longestLoanHours: Int?
  var horizonDays: Int?
  var bookingsPerPerson: Int?
  var piecesPerPerson: Int?
  var autoConfirm: Bool
  var blocksOverdue: Bool
  var requestHours: Int
  var offerHours: Int?
  var noShowMinutes: Int?
  var graceMinutes: Int
  var lateDays: Int
  var taxPercent: Double
  var depositCap: Money?
  var lateFeePercent: Double
  var lateFeeSkipsClosedDays: Bool?
  var lateFeeCap: Money?
  var lateFeeCapPercent: Double?
  var balanceLimit: Money?
  var locksAfterSigning: Bool?
  var version: Int

  init(_ room: Room) {
    id = room.id
    name = room.name
    timeZone = room.timeZone
    currency = room.currency
    terms = room.terms
    signatures = room.signatures
    openingHours = room.openingHours
    closedDays = room.closedDays
    bufferMinutes = room.bufferMinutes
    noticeMinutes = room.noticeMinutes
    longestLoanHours = room.longestLoanHours
    horizonDays = room.horizonDays
    bookingsPerPerson = room.bookingsPerPerson
    piecesPerPerson = room.piecesPerPerson
    autoConfirm = room.autoConfirm
    blocksOverdue = room.blocksOverdue
    requestHours = room.requestHours
    offerHours = room.offerHours
    noShowMinutes = room.noShowMinutes
    graceMinutes = room.graceMinutes
    lateDays = room.lateDays
    taxPercent = room.taxPercent
    depositCap = room.depositCap
    lateFeePercent = room.lateFeePercent
    lateFeeSkipsClosedDays = room.lateFeeSkipsClosedDays
    lateFeeCap = room.lateFeeCap
    lateFeeCapPercent = room.lateFeeCapPercent
    balanceLimit = room.balanceLimit
    locksAfterSigning = room.locksAfterSigning
    version = room.version
  }

  var value: Room {
    Room(
      id: id, name: name, timeZone: timeZone, currency: currency, terms: terms,
      signatures: signatures, openingHours: openingHours, closedDays: closedDays,
      bufferMinutes: bufferMinutes, noticeMinutes: noticeMinutes,
      longestLoanHours: longestLoanHours, horizonDays: horizonDays,
      bookingsPerPerson: bookingsPerPerson, piecesPerPerson: piecesPerPerson,
      autoConfirm: autoConfirm, blocksOverdue: blocksOverdue, requestHours: requestHours,
      offerHours: offerHours,
      noShowMinutes: noShowMinutes, graceMinutes: graceMinutes, lateDays: lateDays,
      taxPercent: taxPercent, depositCap: depositCap, lateFeePercent: lateFeePercent,
      lateFeeSkipsClosedDays: lateFeeSkipsClosedDays, lateFeeCap: lateFeeCap,
      lateFeeCapPercent: lateFeeCapPercent, balanceLimit: balanceLimit,
      locksAfterSigning: locksAfterSigning,
      version: version)
  }
}

extension Room: Versioned {
  static let noun = "room"

  var room: ID { id }
}
