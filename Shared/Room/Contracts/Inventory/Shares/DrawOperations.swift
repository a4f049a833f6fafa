import GearbusMessaging

/// Announces a draw. Bookings that exist stay, and it shares out what is left.
public struct CreateDraw: InventoryRequest {
  /// The new draw, with its id.
  public typealias Reply = Draw
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createDraw", access: .staff, effect: .write,
    summary: "Opens a draw for a scarce period.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateDraw(
    name: "Finals week", from: .exampleStart, to: .exampleEnd, models: ["mod_1"],
    closesAt: .exampleStart)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "opensAt": "now if left out", "mostWishes": "5 if left out", "seed": "random if left out",
  ]

  /// The room. Nil means that of the models.
  public var room: Room.ID?
  /// What members see.
  public var name: String
  /// The start of the period.
  public var from: RoomTime
  /// Its end.
  public var to: RoomTime
  /// The models to draw, 1 to 1,000. Another draw cannot have one for the same time.
  public var models: [GearModel.ID]
  /// From when wishes are taken. Nil means now.
  public var opensAt: RoomTime?
  /// Until when, at the latest the start of the period.
  public var closesAt: RoomTime
  /// The most wishes for one person, from 1 to 10. Nil means 5.
  public var mostWishes: Int?
  /// Any text, which settles the order. Nil takes a random one, which nobody knows before the
  /// close.
  public var seed: String?

  /// Makes the request from its fields.
  public init(
    room: Room.ID? = nil, name: String, from: RoomTime, to: RoomTime, models: [GearModel.ID],
    opensAt: RoomTime? = nil, closesAt: RoomTime, mostWishes: Int? = nil, seed: String? = nil
  ) {
    self.room = room
    self.name = name
    self.from = from
    self.to = to
    self.models = models
    self.opensAt = opensAt
    self.closesAt = closesAt
    self.mostWishes = mostWishes
    self.seed = seed
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.count(models, 1...1000, field: "models")
    try Check.range(mostWishes, 1...10, field: "mostWishes")
    try Check.name(seed, field: "seed")
  }
}

/// Stops taking wishes before `closesAt`, and publishes the seed.
public struct CloseDraw: InventoryRequest {
  /// The draw as it is afterwards.
  public typealias Reply = Draw
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.closeDraw", access: .staff, effect: .write, summary: "Stops taking wishes now.")
  /// A valid request, which `gear describe` shows.
  public static let example = CloseDraw(id: "drw_1")

  /// The draw.
  public var id: Draw.ID

  /// Makes the request from its fields.
  public init(id: Draw.ID) {
    self.id = id
  }
}

/// Calls off a draw that is not confirmed, so that its gear can be booked as usual.
public struct CancelDraw: InventoryRequest {
  /// The draw as it is afterwards.
  public typealias Reply = Draw
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.cancelDraw", access: .staff, effect: .write, summary: "Calls a draw off.")
  /// A valid request, which `gear describe` shows.
  public static let example = CancelDraw(id: "drw_1")

  /// The draw.
  public var id: Draw.ID

  /// Makes the request from its fields.
  public init(id: Draw.ID) {
    self.id = id
  }
}

/// Lists draws, the latest period first.
public struct ListDraws: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = Draw
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<Draw>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listDraws", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists draws.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListDraws()

  /// The room to look in. Nil means the room of `id`, or else the oldest.
  public var room: Room.ID?
  /// Only this draw.
  public var id: Draw.ID?
  /// True lists those that are cancelled or whose period has ended, false the others, and nil both.
  public var over: Bool?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(
    room: Room.ID? = nil, id: Draw.ID? = nil, over: Bool? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.over = over
    self.limit = limit
    self.cursor = cursor
  }
}

/// Gives or replaces somebody's wishes while a draw is open. When they do so makes no difference. A
/// choice that the room's rules would refuse by itself is refused now.
public struct EnterDraw: InventoryRequest {
  /// The entry as it is afterwards.
  public typealias Reply = DrawEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.enterDraw", access: .member, effect: .write,
    summary: "Gives or replaces somebody's wishes in a draw.")
  /// A valid request, which `gear describe` shows.
  public static let example = EnterDraw(
    draw: "drw_1", person: "per_1",
    wishes: [
      DrawWish(choices: [
        DrawChoice(
          from: .exampleStart, to: .exampleEnd, lines: [WantedGear(model: "mod_1", quantity: 1)])
      ])
    ])
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "wishes": "the most wanted first, each with its alternatives; none withdraws"
  ]
  /// The most people in one draw.
  public static let entrantLimit = 2000

  /// The draw.
  public var draw: Draw.ID
  /// Who wishes. A member can name only the person whom their account is linked to.
  public var person: Person.ID
  /// The most wanted first. None withdraws the entry.
  public var wishes: [DrawWish]

  /// Makes the request from its fields.
  public init(draw: Draw.ID, person: Person.ID, wishes: [DrawWish]) {
    self.draw = draw
    self.person = person
    self.wishes = wishes
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.count(wishes, 0...10, field: "wishes")
    for (rank, wish) in wishes.enumerated() {
      try Check.count(wish.choices, 1...5, field: "wishes[\(rank)].choices")
      for (index, choice) in wish.choices.enumerated() {
        let field = "wishes[\(rank)].choices[\(index)].lines"
        try Check.count(choice.lines, 1...20, field: field)
        for (position, line) in choice.lines.enumerated() {
          try Check.range(
            line.quantity, 1...GearModel.quantityLimit, field: "\(field)[\(position)].quantity")
          guard line.tags?.isEmpty != false else {
            throw ServiceError.invalid(
              field: "\(field)[\(position)].tags", "cannot be asked for in a draw")
          }
        }
      }
    }
  }
}

/// Lists a draw's entries, once it has closed in its order. A member sees only their own.
public struct ListDrawEntries: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = DrawEntry
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<DrawEntry>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listDrawEntries", access: .member.or(.services("sharing")), effect: .read,
    summary: "Lists a draw's entries; a member sees only their own.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListDrawEntries(draw: "drw_1")

  /// The draw.
  public var draw: Draw.ID
  /// Only this person's.
  public var person: Person.ID?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for those that match every filter given.
  public init(draw: Draw.ID, person: Person.ID? = nil, limit: Int? = nil, cursor: String? = nil) {
    self.draw = draw
    self.person = person
    self.limit = limit
    self.cursor = cursor
  }
}

/// Says what a closed draw would give if it were confirmed now. It changes nothing.
public struct PreviewDraw: InventoryRequest {
  /// Who would get what.
  public typealias Reply = DrawResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.previewDraw", access: .staff, effect: .read,
    summary: "Says what a closed draw would give, and changes nothing.")
  /// A valid request, which `gear describe` shows.
  public static let example = PreviewDraw(id: "drw_1")

  /// The draw.
  public var id: Draw.ID

  /// Makes the request from its fields.
  public init(id: Draw.ID) {
    self.id = id
  }
}

/// Puts one wish of a closed draw first, refuses it, or takes such a decision back. History records
/// it.
public struct AdjustDraw: InventoryRequest {
  /// The entry as it is afterwards.
  public typealias Reply = DrawEntry
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.adjustDraw", access: .staff, effect: .write,
    summary: "Puts one wish first, or refuses it.")
  /// A valid request, which `gear describe` shows.
  public static let example = AdjustDraw(
    id: "drw_1", person: "per_1", wish: 0, kind: .first, reason: "Thesis film")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "wish": "from 0", "kind": "left out, it takes an adjustment back",
  ]

  /// The draw.
  public var id: Draw.ID
  /// Whose wish it is.
  public var person: Person.ID
  /// Which of their wishes, from 0.
  public var wish: Int
  /// What becomes of it. Nil leaves it to the draw again.
  public var kind: DrawAdjustment.Kind?
  /// Why, which is needed with `kind`. The borrower will see it.
  public var reason: String?

  /// Makes the request from its fields.
  public init(
    id: Draw.ID, person: Person.ID, wish: Int, kind: DrawAdjustment.Kind? = nil,
    reason: String? = nil
  ) {
    self.id = id
    self.person = person
    self.wish = wish
    self.kind = kind
    self.reason = reason
  }

  /// Throws `invalid`, naming the field, for a value outside its limits.
  public func validate() throws {
    try Check.known(kind, field: "kind")
    try Check.reason(reason, field: "reason")
    guard kind == nil || reason != nil else {
      throw ServiceError.invalid(field: "reason", "is missing")
    }
  }
}

/// Makes a closed draw's bookings, which are confirmed, and puts the other wishes on the waiting
/// list.
public struct ConfirmDraw: InventoryRequest {
  /// Who has got what.
  public typealias Reply = DrawResult
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.confirmDraw", access: .staff, effect: .write,
    summary: "Makes a closed draw's bookings.")
  /// A valid request, which `gear describe` shows.
  public static let example = ConfirmDraw(id: "drw_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] = [
    "digest": "that of the preview, to be refused if the result would differ"
  ]

  /// The draw.
  public var id: Draw.ID
  /// That of the preview, to get `conflict` if the result would now differ. Nil skips the check.
  public var digest: String?

  /// Makes the request from its fields.
  public init(id: Draw.ID, digest: String? = nil) {
    self.id = id
    self.digest = digest
  }
}
