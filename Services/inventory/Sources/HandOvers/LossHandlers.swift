import GearbusDatabase
import GearbusRules

/// Writes gear off, and takes it back when it turns up.
struct LossHandlers {
  let unitStore: UnitStore
  let presenter: BookingPresenter
  let recorder: StepRecorder
  let scans: Scans

  func declareLost(_ request: DeclareLost) throws -> DeskResult {
    var models: [GearModel.ID] = []
    let bookings = try scans.batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .out
    ).map { batch in
      var booking = batch.booking
      var step = try recorder.begin(on: booking)
      let lost = try booking.lose(batch.units, stock: request.stock, in: &step)
      try recorder.finish(step, on: &booking, as: .lost)
      models += lost.map(\.model)
      try set(lost.compactMap(\.unit), to: .lost, on: booking)
      return booking
    }
    return try DeskResult(
      bookings: bookings.map { try presenter.present($0) },
      affected: presenter.affected(byLossOf: models))
  }

  func declareFound(_ request: DeclareFound) throws -> DeskResult {
    let bookings = try scans.batches(
      tags: request.tags, booking: request.booking, stock: request.stock, at: .lost
    ).map { batch in
      var booking = batch.booking
      var step = try recorder.begin(on: booking, reversing: true)
      let units = try booking.find(batch.units, stock: request.stock, in: &step)
      try recorder.finish(step, on: &booking, as: .found)
      try set(units, to: .ok, on: booking)
      return booking
    }
    return DeskResult(bookings: try bookings.map { try presenter.present($0) })
  }

  private func set(
    _ units: [GearUnit.ID], to condition: GearUnit.Condition, on booking: BookingRecord
  ) throws {
    for id in units {
      let old = try unitStore.find(id)
      var unit = old
      unit.set(condition, note: condition == .lost ? "On booking \(booking.number)" : nil)
      try unitStore.save(unit, replacing: old)
    }
  }
}
