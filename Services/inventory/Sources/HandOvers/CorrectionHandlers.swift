import GearbusDatabase
import GearbusRules

/// Takes back a step at the desk. Nothing is erased: the history and the ledger get more rows.
struct CorrectionHandlers {
  let caller: RoomCaller
  let unitStore: UnitStore
  let history: HistoryStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let handOverStore: HandOverStore
  let recorder: StepRecorder

  func undoScan(_ request: UndoScan) throws -> Booking {
    let unit = try unitStore.unit(tagged: request.tag, field: "tag")
    let nothing = ServiceError(
      .conflict, field: "tag", "\(unit.tag) has no scan that can be undone")
    guard let id = try unit.booking ?? history.lastBooking(of: unit) else { throw nothing }
    var booking = try bookingStore.booking(id, for: caller)
    var step = try recorder.begin(on: booking, reversing: true)
    // It cannot be out again here if it has been on another loan since.
    guard let piece = booking.lastPiece(of: unit.id),
      try piece.stage != .in || !bookingStore.hasComeBack(unit.id, after: piece.returned?.at),
      booking.undo(piece, of: unit, in: &step)
    else { throw nothing }
    if piece.stage == .out { try booking.requireCrossedDesk(in: piece.handOver) }
    try step.keepLateFee(endedOn: booking, waiver: "the scan was undone")
    if piece.stage == .out, !step.entries.isEmpty {
      try caller.requireStaff(
        for: "tag", "\(unit.tag) is late, and undoing its hand-over would waive the fee, which")
    }
    if let handOver = piece.handOver,
      !booking.lines.contains(where: { $0.pieces.contains { $0.handOver == handOver } })
    {
      try handOverStore.void(handOver, in: booking.room)
    }
    try recorder.finish(step, on: &booking, as: .undone, note: piece.stage.name)
    return try presenter.present(booking)
  }

  func voidCheckOut(_ request: VoidCheckOut) throws -> Booking {
    var booking = try bookingStore.booking(request.id, for: caller)
    let id = try handOverStore.standingCheckOut(request.handOver, of: booking.id)
      .orNotFound("handOver", "names no hand-over of booking \(booking.number) that can be voided")
    var step = try recorder.begin(on: booking)
    try booking.requireCrossedDesk(in: id)
    try booking.recall(id, given: step.facts)
    try step.keepLateFee(endedOn: booking, waiver: request.reason)
    try handOverStore.void(id, in: booking.room)
    try recorder.finish(step, on: &booking, as: .voided, note: request.reason.trimmed)
    return try presenter.present(booking)
  }
}
