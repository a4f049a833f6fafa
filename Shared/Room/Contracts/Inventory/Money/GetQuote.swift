import GearbusMessaging

/// What some gear would cost if it were booked.
public struct Quote: Codable, Hashable, Sendable {
  /// The lines with their prices. Each kit is followed by its parts.
  public var lines: [Booking.Line]
  /// How many started days would be charged, by the room's clock.
  public var chargedDays: Int
  /// The currency of all its amounts.
  public var currency: Currency
  /// The sum of the lines' amounts.
  public var subtotal: Money
  /// The amount taken off the subtotal, before tax.
  public var discount: Money
  /// The room's tax rate, from 0 to 100.
  public var taxPercent: Double
  /// The tax on the subtotal less the discount.
  public var tax: Money
  /// The subtotal, less the discount, plus tax.
  public var total: Money
  /// The deposit that would be asked for, which is not a part of the total.
  public var deposit: Money

  /// Builds one from its fields, as the service or a test's stub does.
  public init(
    lines: [Booking.Line], chargedDays: Int, currency: Currency, subtotal: Money, discount: Money,
    taxPercent: Double, tax: Money, total: Money, deposit: Money
  ) {
    self.lines = lines
    self.chargedDays = chargedDays
    self.currency = currency
    self.subtotal = subtotal
    self.discount = discount
    self.taxPercent = taxPercent
    self.tax = tax
    self.total = total
    self.deposit = deposit
  }
}

/// Prices a booking as it would be made, without making it. It does not say whether it would fit.
public struct GetQuote: InventoryRequest {
  /// The price of each line, and the totals.
  public typealias Reply = Quote
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.quote", access: .member, effect: .read,
    summary: "Says what a booking would cost, without making it.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetQuote(
    person: "per_1", from: .exampleStart, to: .at(.exampleEnd),
    lines: [LineRequest(model: "mod_1", quantity: 1)])

  /// The borrower, whose room and price class decide the rates.
  public var person: Person.ID
  /// When the loan would start.
  public var from: RoomTime
  /// When the loan would end. An open-ended one is not charged by the day.
  public var to: PeriodEnd
  /// The gear to price, in 1 to 1,000 lines.
  public var lines: [LineRequest]

  /// Asks what a loan would cost one person.
  public init(person: Person.ID, from: RoomTime, to: PeriodEnd, lines: [LineRequest]) {
    self.person = person
    self.from = from
    self.to = to
    self.lines = lines
  }

  /// Throws `invalid`, naming the field, for a bad line, no lines or too many.
  public func validate() throws { try LineRequest.check(lines) }
}
