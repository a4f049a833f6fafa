import GearbusMessaging

/// What some gear would cost. `Booking` says what each field means.
public struct Quote: Codable, Hashable, Sendable {
  public var lines: [Booking.Line]
  public var chargedDays: Int
  public var currency: Currency
  public var subtotal: Money
  public var discount: Money
  public var taxPercent: Double
  public var tax: Money
  public var total: Money
  public var deposit: Money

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
  public typealias Reply = Quote
  public static let route = Route(
    "inventory.quote", access: .member, effect: .read,
    summary: "Says what a booking would cost, without making it.")
  public static let example = GetQuote(
    person: "per_1", from: .exampleStart, to: .at(.exampleEnd),
    lines: [LineRequest(model: "mod_1", quantity: 1)])

  public var person: Person.ID
  public var from: RoomTime
  public var to: PeriodEnd
  public var lines: [LineRequest]

  public init(person: Person.ID, from: RoomTime, to: PeriodEnd, lines: [LineRequest]) {
    self.person = person
    self.from = from
    self.to = to
    self.lines = lines
  }

  public func validate() throws { try LineRequest.check(lines) }
}
