import GearbusDatabase

/// A borrower's report as it is stored. Who that is, is for the booking to say.
struct ProblemRecord: StoredRecord {
  var id: ProblemReport.ID
  var room: Room.ID
  var booking: Booking.ID
  var tag: String?
  var note: String
  var photo: StoredFile.ID?
  var reportedAt: Timestamp
  var settled: Stamp?
  var answer: String?
  var version: Int

  init(_ value: ProblemReport) {
    id = value.id
    room = value.room
    booking = value.booking
    tag = value.tag
    note = value.note
    photo = value.photo
    reportedAt = value.reportedAt
    settled = value.settled
    answer = value.answer
    version = value.version
  }

  var value: ProblemReport {
    ProblemReport(
      id: id, room: room, booking: booking, number: 0, person: "", personName: "", tag: tag,
      note: note, photo: photo, reportedAt: reportedAt, settled: settled, answer: answer,
      version: version)
  }
}

extension ProblemReport: Versioned { static let noun = "problem" }

struct ProblemStore: RecordStore {
  typealias Record = ProblemRecord
  static let table: SQL = "problems"

  let context: CallContext
  let personStore: PersonStore
  let bookingStore: BookingStore

  static func columns(of report: ProblemReport) -> Columns {
    [
      "room": report.room, "booking": report.booking, "at": report.reportedAt,
      "settled": report.settled != nil,
    ]
  }

  func complete(_ report: inout ProblemReport, from row: Row) throws {
    (report.number, report.person, _) = try bookingStore.outline(of: report.booking)
    report.personName = try personStore.person(report.person).name
  }

  func all(on booking: Booking.ID) throws -> [ProblemReport] {
    try all(where: "booking = \(booking)")
  }

  func all(of person: Person.ID) throws -> [ProblemReport] {
    try all(where: "\(BookingStore.belongs(to: person)) ORDER BY at")
  }

  /// With their photos.
  func erase(of person: Person.ID) throws {
    for report in try all(of: person) {
      if let photo = report.photo { try transaction.files.delete(photo) }
      try delete(report)
    }
  }

  func page(_ request: ListProblems, in room: Room.ID?, for caller: RoomCaller) throws -> Page<
    ProblemReport
  > {
    let filter = SQL.all(
      .inRoom(room),
      caller.own("person").map { "booking IN (SELECT id FROM bookings WHERE \($0))" },
      request.id.map { "id = \($0)" }, request.booking.map { "booking = \($0)" },
      request.settled.map { "settled = \($0)" })
    return try page(request, where: filter, by: Order(nil, among: ["at": "at"])) { $0 }
  }
}
