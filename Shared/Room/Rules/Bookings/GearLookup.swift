import GearbusContracts
import GearbusMessaging

/// Finds models and units by their ids, for the rules that need them only now and then.
package struct GearLookup {
  package let model: (GearModel.ID) throws -> GearModel?
  package let unit: (GearUnit.ID) throws -> GearUnit?

  package init(
    model: @escaping (GearModel.ID) throws -> GearModel?,
    unit: @escaping (GearUnit.ID) throws -> GearUnit?
  ) {
    self.model = model
    self.unit = unit
  }

  /// What losing one of a piece costs: its model's replacement value, or else its unit's purchase cost.
  func value(of piece: BookingRecord.Piece, on line: BookingRecord.Line) throws -> Money? {
    try line.model.flatMap(model)?.replacementValue ?? piece.unit.flatMap(unit)?.purchaseCost
  }
}
