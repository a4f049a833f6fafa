import GearbusDatabase
import GearbusRules

/// The steps by which gear leaves the room.
struct CheckOutHandlers {
  let caller: RoomCaller
  let unitStore: UnitStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let lending: RoomLending
  let handOverWriter: HandOverWriter
  let recorder: StepRecorder

  func prep(_ request: PrepBooking) throws -> Booking {
    var booking = try bookingStore.booking(request.id, for: caller)
    try booking.require(.confirmed, .out, toBe: "prepped")
    let step = try recorder.begin(on: booking)
    try booking.prep(lending.outgoing(request.tags), stock: request.stock, in: step)
    guard booking != step.before else { return try presenter.present(booking) }
    try lending.admit(booking, after: step, override: request.override)
    try recorder.finish(step, on: &booking, as: .prepped)
    return try presenter.present(booking)
  }

  func checkOut(_ request: CheckOut) throws -> Booking {
    try handOver(lending.loan(for: request), signature: request.signature)
  }

  func walkUp(_ request: WalkUp) throws -> Booking {
    try handOver(lending.loan(for: request), signature: request.signature)
  }

  func pass(_ request: PassLoan) throws -> Booking {
    try handOver(lending.loan(for: request), signature: request.signature)
  }

  func swap(_ request: SwapUnit) throws -> Booking {
    let old = try unitStore.unit(tagged: request.tag, field: "tag")
    let new = try unitStore.unit(tagged: request.newTag, field: "newTag")
    guard let id = request.booking ?? old.booking else {
      throw ServiceError.invalid(field: "booking", "is needed, since \(old.tag) is not out")
    }
    guard new.model == old.model, new.id != old.id else {
      throw ServiceError.invalid(field: "newTag", "must be another unit of \(old.modelName.quoted)")
    }
    _ = try lending.outgoing(new.tag, field: "newTag")
    var booking = try bookingStore.booking(id, field: "booking", for: caller)
    let step = try recorder.begin(on: booking)
    let signed = request.signature?.isEmpty == false ? HandOver.ID.unique(prefix: "hnd") : nil
    let wasOut = try booking.swap(old, for: new, handOver: signed, in: step)
    try lending.admit(booking, after: step, override: request.override)
    try recorder.finish(step, on: &booking, as: .swapped, note: "\(old.tag) → \(new.tag)")
    guard let signed, wasOut else { return try presenter.present(booking) }
    return try handOverWriter.write(
      booking, as: signed, kind: .out, tags: [new.tag], signature: request.signature)
  }

  private func handOver(_ loan: Loan, signature: Signature?) throws -> Booking {
    try loan.require(signature)
    var note: String?
    if case .passed(var old) = loan.change {
      let step = try recorder.begin(on: old)
      try old.passOn(in: step)
      try recorder.finish(step, on: &old, as: .passed, note: "To booking \(loan.booking.number)")
      note = "From booking \(old.number)"
    }
    let id = HandOver.ID.unique(prefix: "hnd")
    let step = try recorder.begin(on: loan.booking, given: loan.facts)
    var booking = try lending.handOver(loan, as: id, in: step)
    try recorder.finish(step, on: &booking, as: .out, note: note)
    return try handOverWriter.write(
      booking, as: id, kind: .out, tags: loan.scans.map(\.unit.tag), signature: signature,
      collector: loan.collector)
  }
}
