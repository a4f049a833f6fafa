import GearbusMessaging

extension GearModel {
  /// How a model's pieces are tracked and handed over.
  public struct Kind: OpenEnum {
    /// Each piece is a `GearUnit` with its own tag, and is scanned at the desk.
    public static let tagged = Kind(name: "tagged")
    /// Pieces have no tags, such as cables. They go out and come back by quantity.
    public static let counted = Kind(name: "counted")
    /// Pieces do not come back, such as tape. A hand-over takes them out of the stock.
    public static let consumable = Kind(name: "consumable")
    /// A set of other models that is booked as one. Its units, if it has any, are its cases.
    public static let kit = Kind(name: "kit")
    /// A place such as an edit suite. It is reserved for a period, and never handed over.
    public static let space = Kind(name: "space")
    /// The values that this release knows. A later release may send others.
    public static let known = [tagged, counted, consumable, kit, space]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }

    package var hasUnits: Bool { self == .tagged || self == .kit }
  }

  /// One model in a kit, and how many of it the kit holds.
  public struct Content: Codable, Hashable, Sendable {
    /// The part's model, which cannot itself be a kit.
    public var model: GearModel.ID
    /// How many are in one kit, from 1 to 1,000.
    public var quantity: Int

    /// Describes one part of a kit.
    public init(model: GearModel.ID, quantity: Int) {
      self.model = model
      self.quantity = quantity
    }
  }

  /// What the people of one price class pay, in place of the model's own rates.
  public struct ClassRate: Codable, Hashable, Sendable {
    /// The name of one of the room's price classes.
    public var priceClass: String
    /// The price of one piece for each started day. Nil means that this class has no day rate.
    public var dayRate: Money?
    /// The price of one piece for seven days. Nil means that this class has no week rate.
    public var weekRate: Money?
    /// Charged once for each piece. Nil means that this class pays no such charge.
    public var price: Money?

    /// Sets a class's rates. One that is left out does not fall back to the model's.
    public init(
      priceClass: String, dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil
    ) {
      self.priceClass = priceClass
      self.dayRate = dayRate
      self.weekRate = weekRate
      self.price = price
    }
  }

  /// The sum of the rates of a kit's parts. For a member they are those of their price class.
  public struct PartRates: Codable, Hashable, Sendable {
    /// What the parts cost for one day.
    public var dayRate: Money?
    /// What they cost for seven days. Nil if none has a week rate.
    public var weekRate: Money?
    /// What they cost once, however long the loan.
    public var price: Money?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(dayRate: Money? = nil, weekRate: Money? = nil, price: Money? = nil) {
      self.dayRate = dayRate
      self.weekRate = weekRate
      self.price = price
    }
  }

  /// The related data that a list adds when its request's `include` names it.
  public struct Included: Codable, Hashable, Sendable {
    /// The tags of the model's units. Only desk workers and above get them.
    public var tags: [String]?
    /// A kit's coming bookings, up to 1,000, that have other parts than it holds now. Only desk
    /// workers and above get them.
    public var outdatedBookings: [Booking.ID]?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(tags: [String]? = nil, outdatedBookings: [Booking.ID]? = nil) {
      self.tags = tags
      self.outdatedBookings = outdatedBookings
    }
  }
}
