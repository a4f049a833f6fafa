import GearbusServiceHost

/// What a desk knew before a step, the step, and what the inventory made of it.
struct DeskVector: Encodable {
  var seed: UInt64
  var operation: String
  var at: Int64
  var person: Person
  var isStaff: Bool
  var room: Room
  var models: [GearModel]
  var units: [DeskUnit]
  var classes: [RoomClass]
  var rules: [LoanRule]
  var trainings: [TrainingRecord]
  /// The borrower's other bookings.
  var others: [Booking]
  var before: Booking?
  var due: String?
  var tags: [String]
  var stock: [StockCount]?
  var substitutes: [Substitute]?
  /// What the room said before a hand-over.
  var preview: CheckOutPreview?
  /// Nil if it was refused.
  var after: Booking?
}

struct DeskUnit: Encodable {
  var id: GearUnit.ID
  var tag: String
  var model: GearModel.ID
  var condition: GearUnit.Condition
  var packedIn: GearUnit.ID?
  var purchaseCost: Money?
}
