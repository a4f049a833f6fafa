import Foundation
import GearbusDatabase
import GearbusRules

/// The steps by which gear comes back.
struct CheckInHandlers {
  let caller: RoomCaller
  let unitStore: UnitStore
  let photoStore: PhotoStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let handOverWriter: HandOverWriter
  let recorder: StepRecorder
  let scans: Scans

  func checkIn(_ request: CheckIn) throws -> DeskResult {
    var result = DeskResult(bookings: [])
    var returned: [GearUnit.ID: Booking.ID] = [:]
    var bookings: [(record: BookingRecord, tags: [String])] = []
    for batch in try scans.batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .out, mayRecount: true
    ) {
      var booking = batch.booking
      var step = try recorder.begin(on: booking, reversing: request.stock != nil)
      let back = try booking.takeBack(batch.units, stock: request.stock, in: &step)
      try recorder.finish(step, on: &booking, as: .in)
      for unit in back.compactMap(\.unit) { returned[unit] = booking.id }
      result.missing += try booking.missing(
        fromCases: Set(back.compactMap(\.unit)), given: step.facts)
      bookings.append((booking, back.compactMap(\.tag)))
    }
    let damaged = try (request.damage ?? []).enumerated().map { index, damage in
      let field = "damage[\(index)].tag"
      let old = try unitStore.unit(tagged: damage.tag, field: field)
      guard let booking = returned[old.id] else {
        throw ServiceError.invalid(field: field, "\(old.tag) is not among what is coming back")
      }
      var unit = old
      unit.set(damage.condition, note: damage.note)
      return try unitStore.save(unit, replacing: old, as: .damaged, on: booking)
    }
    result.bookings = try bookings.map { booking, tags in
      try request.signature?.isEmpty == false
        ? handOverWriter.write(
          booking, as: .unique(prefix: "hnd"), kind: .in, tags: tags, signature: request.signature)
        : presenter.present(booking)
    }
    result.affected = try presenter.affected(
      byLossOf: damaged.filter { !$0.condition.isLendable }.map(\.model))
    return result
  }

  func shelve(_ request: Shelve) throws -> DeskResult {
    let bookings = try scans.batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .in
    ).map { batch in
      var booking = batch.booking
      let step = try recorder.begin(on: booking)
      try booking.shelve(batch.units, stock: request.stock, in: step)
      try recorder.finish(step, on: &booking, as: .shelved)
      return booking
    }
    return DeskResult(bookings: try bookings.map { try presenter.present($0) })
  }

  func returnUnused(_ request: ReturnUnused) throws -> Booking {
    var booking = try bookingStore.booking(request.booking, field: "booking", for: caller)
    let step = try recorder.begin(on: booking)
    try booking.returnUnused(request.stock, in: step)
    try recorder.finish(step, on: &booking, as: .unused, note: request.reason.trimmed)
    return try presenter.present(booking)
  }

  func reportDamage(_ request: ReportDamage, attachments: [Data]) throws -> DeskResult {
    let old = try unitStore.unit(tagged: request.tag, field: "tag")
    let loan = try (request.booking ?? old.booking).map {
      try bookingStore.booking($0, field: "booking", for: caller)
    }
    if let loan, !loan.lines.contains(where: { $0.pieces.contains { $0.unit == old.id } }) {
      throw ServiceError.invalid(field: "booking", "never had \(old.tag)")
    }
    var unit = old
    unit.reportDamage(request.condition, note: request.note)
    if !attachments.isEmpty {
      unit.photos = try photoStore.adding(attachments, to: old.photos ?? [], of: old.tag)
    }
    unit = try unitStore.save(unit, replacing: old, as: .damaged, on: loan?.id)
    return try DeskResult(
      bookings: loan.map { [try presenter.present($0)] } ?? [],
      affected: presenter.affected(byLossOf: unit.condition.isLendable ? [] : [unit.model]))
  }
}
