import GearbusContracts
import GearbusMessaging

/// A unit that was scanned, and the request's field that named it.
package struct Scan {
  package var unit: GearUnit
  package var field: String

  package init(unit: GearUnit, field: String) {
    self.unit = unit
    self.field = field
  }

  /// No override gets past this. `describe` names the booking that a unit is out on.
  package func requireOnShelf(describe: (Booking.ID) throws -> String) throws {
    if let holder = unit.booking {
      throw ServiceError(
        .conflict, field: field, "\(unit.tag) is already out, on \(try describe(holder))")
    }
    try unit.requireLendable(field: field)
    if let repair = unit.repairInWords {
      throw ServiceError(.conflict, field: field, "\(unit.tag) is \(repair)")
    }
  }
}

extension [Scan] {
  /// The models of these units and of these counts.
  package func models(with stock: [StockCount]?) -> [GearModel.ID] {
    map(\.unit.model) + (stock ?? []).map(\.model)
  }

  /// With each kit's case, the units in it that can be lent. `packed` gives those in a case, by tag.
  package func withPackedUnits(_ packed: (GearUnit.ID) throws -> [GearUnit]) rethrows -> [Scan] {
    let scanned = Set(map(\.unit.id))
    return try self
      + flatMap { scan in
        try packed(scan.unit.id)
          .filter {
            !scanned.contains($0.id) && $0.booking == nil && $0.condition.isLendable
              && $0.repair == nil
          }
          .map { Scan(unit: $0, field: scan.field) }
      }
  }
}
