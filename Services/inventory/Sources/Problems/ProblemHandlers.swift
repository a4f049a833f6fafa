import Foundation
import GearbusDatabase
import GearbusRules

/// What borrowers report about gear that they have.
struct ProblemHandlers {
  let context: CallContext
  let caller: RoomCaller
  let roomStore: RoomStore
  let unitStore: UnitStore
  let photoStore: PhotoStore
  let history: HistoryStore
  let bookingStore: BookingStore
  let problemStore: ProblemStore

  func report(_ request: ReportProblem, attachments: [Data]) throws -> ProblemReport {
    let booking = try bookingStore.booking(request.booking, field: "booking", for: caller)
    guard booking.status == .out else {
      throw ServiceError(.conflict, "Nothing is out on booking \(booking.number). Tell the desk.")
    }
    let unit = try request.tag.map { tag in
      try unitStore.unit(tagged: tag).flatMap { $0.booking == booking.id ? $0 : nil }
        .orNotFound("tag", "\(tag.quoted) is not out on booking \(booking.number)")
    }
    guard try problemStore.all(on: booking.id).count < ReportProblem.reportLimit else {
      throw ServiceError(
        .conflict,
        "Booking \(booking.number) has \(ReportProblem.reportLimit) reports, which is the most that it may have."
      )
    }
    var report = try ProblemReport(
      id: .unique(prefix: "prb"), room: booking.room, booking: booking.id, number: booking.number,
      person: booking.person, personName: "", tag: unit?.tag, note: request.note.trimmed,
      photo: attachments.isEmpty
        ? nil : photoStore.adding(attachments, to: [], of: "The report").first,
      reportedAt: context.stamp(in: roomStore.room(booking.room)).at, version: 0)
    try history.record(.problem, on: booking, unit: unit, note: report.note)
    try problemStore.write(&report)
    return try problemStore.find(report.id)
  }

  func settle(_ request: SettleProblem) throws -> ProblemReport {
    let before = try problemStore.find(request.id)
    var report = before
    report.settled = try before.settled ?? context.stamp(in: roomStore.room(report.room))
    report.answer.edit(request.answer)
    guard report != before else { return report }
    try history.record(
      .problem, in: report.room, booking: report.booking,
      note: "Dealt with" + (report.answer.map { ": \($0)" } ?? ""))
    try problemStore.write(&report)
    return report
  }

  func list(_ request: ListProblems) throws -> Page<ProblemReport> {
    try problemStore.page(request, in: roomStore.room(listedBy: request), for: caller)
  }

  func photo(_ request: GetProblemPhoto) throws -> Response<StoredFile> {
    let report = try list(ListProblems(id: request.id)).items.first.orNotFound(
      "id", "names no problem")
    return try photoStore.photo(nil, among: report.photo.map { [$0] } ?? [], of: "that report")
  }
}
