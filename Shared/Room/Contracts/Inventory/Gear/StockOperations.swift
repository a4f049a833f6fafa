import GearbusMessaging

/// Adds a delivery to the stock of a consumable or of counted gear, or writes some of it off. The
/// model's history has the reason.
public struct AdjustStock: InventoryRequest {
  /// The model with its new stock.
  public typealias Reply = GearModel
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.adjustStock", access: .staff, effect: .write,
    summary: "Records a delivery or a write-off of gear that has no tags.")
  /// A valid request, which `gear describe` shows.
  public static let example = AdjustStock(model: "mod_1", change: 12, reason: "Order 2031-17")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "change": "above zero for a delivery, and below zero for a write-off"
  ]

  /// A consumable or a counted model.
  public var model: GearModel.ID
  /// How many were delivered, or below zero how many are written off.
  public var change: Int
  /// Where they came from, or what became of them.
  public var reason: String

  /// Asks to record one delivery or write-off.
  public init(model: GearModel.ID, change: Int, reason: String) {
    self.model = model
    self.change = change
    self.reason = reason
  }

  /// Throws `invalid`, naming the field, for a change of zero or outside its limits, or a bad
  /// reason.
  public func validate() throws {
    try Check.range(change, -GearModel.quantityLimit...GearModel.quantityLimit, field: "change")
    try Check.reason(reason, field: "reason")
    guard change != 0 else { throw ServiceError.invalid(field: "change", "must not be 0") }
  }
}

/// Takes back consumables that were handed over and not used. They go back into the stock, and are
/// no longer charged for.
public struct ReturnUnused: InventoryRequest {
  /// The booking with its new total.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.returnUnused", access: .desk, effect: .write,
    summary: "Takes back consumables that were not used, and stops charging for them.")
  /// A valid request, which `gear describe` shows.
  public static let example = ReturnUnused(
    booking: "bkg_1", stock: [StockCount(model: "mod_1", quantity: 1)], reason: "Unopened")

  /// The booking on which they went out.
  public var booking: Booking.ID
  /// How many of each are back.
  public var stock: [StockCount]
  /// Why they can be used again, which history records.
  public var reason: String

  /// Asks to take some consumables back.
  public init(booking: Booking.ID, stock: [StockCount], reason: String) {
    self.booking = booking
    self.stock = stock
    self.reason = reason
  }

  /// Throws `invalid`, naming the field, for no counts, or a bad count or reason.
  public func validate() throws {
    try StockCount.check(stock, tags: nil)
    try Check.reason(reason, field: "reason")
    guard stock.contains(where: { $0.quantity > 0 }) else {
      throw ServiceError.invalid(field: "stock", "must count something that is back")
    }
  }
}
