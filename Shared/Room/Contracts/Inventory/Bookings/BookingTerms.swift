import GearbusMessaging

extension Booking {
  /// What a booking's amounts are worked out from besides its lines, so that a desk which has no
  /// connection can price a change as the room will.
  public struct Terms: Codable, Hashable, Sendable {
    /// Charged days that staff added, or below zero waived.
    public var extraDays: Int?
    /// The share of the subtotal that staff took off.
    public var discountPercent: Double?
    /// The amount that staff took off, on top of that share.
    public var discount: Money?
    /// The deposit that staff set in place of the lines' own.
    public var deposit: Money?
    /// The room's largest deposit when the booking was made.
    public var depositCap: Money?

    /// Makes terms. Without arguments, staff have changed nothing and deposits have no cap.
    public init(
      extraDays: Int? = nil, discountPercent: Double? = nil, discount: Money? = nil,
      deposit: Money? = nil, depositCap: Money? = nil
    ) {
      self.extraDays = extraDays
      self.discountPercent = discountPercent
      self.discount = discount
      self.deposit = deposit
      self.depositCap = depositCap
    }
  }
}

extension Booking.Line {
  /// What a line keeps from the time that it was booked, whatever becomes of its model.
  public struct Terms: Codable, Hashable, Sendable {
    /// What one piece costs for a day.
    public var dayRate: Money?
    /// What one piece costs for a week.
    public var weekRate: Money?
    /// What one piece costs once, however long the loan is.
    public var price: Money?
    /// The deposit for one piece.
    public var deposit: Money?
    /// The fee for one piece and one late day.
    public var lateFee: Money?
    /// The price that staff set for the whole line, in place of its rates.
    public var amount: Money?
    /// For a kit's part, how many of it each kit holds.
    public var perKit: Int?
    /// False for a free text and for a kit without cases. Those take nothing from the shelves, and
    /// go out and come back along with the rest.
    public var pooled: Bool

    /// Makes a line's terms. A rate that is left out is not charged.
    public init(
      dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil, deposit: Money? = nil,
      lateFee: Money? = nil, amount: Money? = nil, perKit: Int? = nil, pooled: Bool
    ) {
      self.dayRate = dayRate
      self.weekRate = weekRate
      self.price = price
      self.deposit = deposit
      self.lateFee = lateFee
      self.amount = amount
      self.perKit = perKit
      self.pooled = pooled
    }
  }
}
