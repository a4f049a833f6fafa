import GearbusMessaging

/// Moves a unit to another room, with its tag, its repairs and its history. A kit's case takes
/// along the units that are packed in it. It needs staff of both rooms.
public struct MoveUnit: InventoryRequest {
  /// The unit in its new room.
  public typealias Reply = GearUnit
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.moveUnit", access: .staff, effect: .write,
    summary: "Moves a unit to another room, with its tag and history.")
  /// A valid request, which `gear describe` shows.
  public static let example = MoveUnit(id: "unt_1", to: "rom_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "model": "in the new room; if left out, the one of the same name, or a copy"
  ]

  /// The unit, which must not be lost or on an open booking.
  public var id: GearUnit.ID
  /// The room that it goes to.
  public var to: Room.ID
  /// Its model in that room. Nil means the one of the same name, which is copied there if the room
  /// lacks it.
  public var model: GearModel.ID?

  /// Asks to move one unit.
  public init(id: GearUnit.ID, to: Room.ID, model: GearModel.ID? = nil) {
    self.id = id
    self.to = to
    self.model = model
  }
}
