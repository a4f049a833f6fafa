import GearbusMessaging

/// Adds a model; `GearModel` says what each field means.
public struct CreateModel: InventoryRequest, ModelFields {
  /// The new model, with its id.
  public typealias Reply = GearModel
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.createModel", access: .staff, effect: .write,
    summary: "Adds a model: tagged or counted gear, a consumable, a kit or a space.")
  /// A valid request, which `gear describe` shows.
  public static let example = CreateModel(
    name: "Cinema camera", tags: ["CAM-001", "CAM-002"], dayRate: 4500)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "kind": "if left out: counted with `stock`, a kit with `contents`, else tagged",
    "tags": "a unit for each; for a kit, its cases", "stock": "for gear that has no tags",
    "price": "charged once for each piece",
    "renterTypes": "who may see and book it; everybody if left out",
  ]

  /// The room to add it to. Nil means the oldest room.
  public var room: Room.ID?
  /// The name for the catalogue. One that the room already has is a `conflict`.
  public var name: String
  /// How it is tracked. Nil means a kit with `contents`, counted with `stock`, or else tagged.
  public var kind: GearModel.Kind?
  /// The category to list it under, which is created if it is new.
  public var category: String?
  /// Who makes it.
  public var manufacturer: String?
  /// Free text about it, which borrowers can read.
  public var description: String?
  /// Creates a unit for each of these tags; for a kit, its cases. It cannot go with `stock`.
  public var tags: [String]?
  /// How many the room owns, for gear without tags. Nil means 0, or 1 for a space.
  public var stock: Int?
  /// What one kit holds: 1 to 200 parts. Only a kit has this, and it must.
  public var contents: [GearModel.Content]?
  /// The price of one piece for each started day.
  public var dayRate: Money?
  /// The price of one piece for seven days.
  public var weekRate: Money?
  /// Charged once for each piece, however long the loan.
  public var price: Money?
  /// Rates that replace the model's own for the people of a price class.
  public var classRates: [GearModel.ClassRate]?
  /// The deposit to ask for each piece.
  public var deposit: Money?
  /// The fee for each piece and late day. Nil uses the room's `lateFeePercent`.
  public var lateFee: Money?
  /// What a borrower is charged for a lost piece. Nil uses the unit's purchase cost.
  public var replacementValue: Money?
  /// The renter types that may see and book it. Nil sets no such limit.
  public var renterTypes: [String]?
  /// Up to 100 extra fields that the room defines itself, by name.
  public var custom: [String: String]?

  /// Asks for a new model. Only the name is required.
  public init(
    room: Room.ID? = nil, name: String, kind: GearModel.Kind? = nil, category: String? = nil,
    manufacturer: String? = nil, description: String? = nil, tags: [String]? = nil,
    stock: Int? = nil, contents: [GearModel.Content]? = nil, dayRate: Money? = nil,
    weekRate: Money? = nil, price: Money? = nil, classRates: [GearModel.ClassRate]? = nil,
    deposit: Money? = nil, lateFee: Money? = nil, replacementValue: Money? = nil,
    renterTypes: [String]? = nil, custom: [String: String]? = nil
  ) {
    self.room = room
    self.name = name
    self.kind = kind
    self.category = category
    self.manufacturer = manufacturer
    self.description = description
    self.tags = tags
    self.stock = stock
    self.contents = contents
    self.dayRate = dayRate
    self.weekRate = weekRate
    self.price = price
    self.classRates = classRates
    self.deposit = deposit
    self.lateFee = lateFee
    self.replacementValue = replacementValue
    self.renterTypes = renterTypes
    self.custom = custom
  }

  /// Throws `invalid`, naming the field, for a value outside its limits, or `stock` with `tags`.
  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.known(kind, field: "kind")
    try checkFields()
  }
}

/// Changes a model. Fields that are nil stay as they are. Existing bookings keep the rates and kit
/// contents that they were made with.
public struct UpdateModel: InventoryRequest, ModelFields {
  /// The model as it is afterwards.
  public typealias Reply = GearModel
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.updateModel", access: .staff, effect: .write,
    summary: "Changes or archives a model, or adds units to it.")
  /// A valid request, which `gear describe` shows.
  public static let example = UpdateModel(id: "mod_1", dayRate: 5000)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .editing + [
      "kind": "can change only while the model has no units and no open booking",
      "tags": "units to add; a tag that the model has already is passed over",
      "custom": "fields to set; an empty text removes one", "photos": "the ones to keep, in order",
    ]

  /// The model to change.
  public var id: GearModel.ID
  /// A new name, which no other model in the room may have.
  public var name: String?
  /// A new kind, allowed only while the model has no units and no open booking.
  public var kind: GearModel.Kind?
  /// A new category, which is created if the room lacks it. Empty text removes it.
  public var category: String?
  /// A new manufacturer. Empty text removes it.
  public var manufacturer: String?
  /// A new description. Empty text removes it.
  public var description: String?
  /// Adds a unit for each of these tags. Tags that the model already has are skipped.
  public var tags: [String]?
  /// The new total that the room owns, for gear without tags.
  public var stock: Int?
  /// Replaces all that the kit holds.
  public var contents: [GearModel.Content]?
  /// A new price for one piece and started day.
  public var dayRate: Money?
  /// A new price for one piece and seven days.
  public var weekRate: Money?
  /// A new one-time charge for each piece.
  public var price: Money?
  /// Replaces the rates of all price classes.
  public var classRates: [GearModel.ClassRate]?
  /// A new deposit for each piece.
  public var deposit: Money?
  /// A new fee for each piece and late day.
  public var lateFee: Money?
  /// A new charge for a lost piece.
  public var replacementValue: Money?
  /// Replaces the renter types that may see and book it. An empty list lifts the limit.
  public var renterTypes: [String]?
  /// Extra fields to set; the others stay. Empty text removes a field.
  public var custom: [String: String]?
  /// The photos to keep, in their new order. The others are deleted.
  public var photos: [StoredFile.ID]?
  /// True archives it, unless it is on an open booking or in a kit. False restores it.
  public var archived: Bool?
  /// The names of optional numbers and dates to remove. A field cannot be both set and cleared.
  public var clear: [String]?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?

  /// Asks to change only the fields that are given.
  public init(
    id: GearModel.ID, name: String? = nil, kind: GearModel.Kind? = nil, category: String? = nil,
    manufacturer: String? = nil, description: String? = nil, tags: [String]? = nil,
    stock: Int? = nil, contents: [GearModel.Content]? = nil, dayRate: Money? = nil,
    weekRate: Money? = nil, price: Money? = nil, classRates: [GearModel.ClassRate]? = nil,
    deposit: Money? = nil, lateFee: Money? = nil, replacementValue: Money? = nil,
    renterTypes: [String]? = nil, custom: [String: String]? = nil, photos: [StoredFile.ID]? = nil,
    archived: Bool? = nil, clear: [String]? = nil, version: Int? = nil
  ) {
    self.id = id
    self.name = name
    self.kind = kind
    self.category = category
    self.manufacturer = manufacturer
    self.description = description
    self.tags = tags
    self.stock = stock
    self.contents = contents
    self.dayRate = dayRate
    self.weekRate = weekRate
    self.price = price
    self.classRates = classRates
    self.deposit = deposit
    self.lateFee = lateFee
    self.replacementValue = replacementValue
    self.renterTypes = renterTypes
    self.custom = custom
    self.photos = photos
    self.archived = archived
    self.clear = clear
    self.version = version
  }

  /// Throws `invalid`, naming the field, for a value outside its limits, or `stock` with `tags`.
  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.known(kind, field: "kind")
    try checkFields()
  }
}

/// Makes one model of two. Units, stock, bookings, photos and places in kits and classes move over.
public struct MergeModels: InventoryRequest {
  /// The remaining model, as it is afterwards.
  public typealias Reply = GearModel
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.mergeModels", access: .staff, effect: .write,
    summary: "Moves all of a doubled model into another, and deletes it.")
  /// A valid request, which `gear describe` shows.
  public static let example = MergeModels(id: "mod_2", into: "mod_1")

  /// The duplicate, which is deleted.
  public var id: GearModel.ID
  /// The model that remains. It must be of the same kind and in the same room.
  public var into: GearModel.ID

  /// Asks to merge a duplicate into the model that should remain.
  public init(id: GearModel.ID, into: GearModel.ID) {
    self.id = id
    self.into = into
  }
}

/// Deletes a model, with its units, if it was never booked. Archive one that was.
public struct DeleteModel: InventoryRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.deleteModel", access: .staff, effect: .write,
    summary: "Deletes a model that was never booked, with its units.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeleteModel(id: "mod_1")

  /// The model to delete. One that is a part of a kit is a `conflict`.
  public var id: GearModel.ID

  /// Asks to delete one model.
  public init(id: GearModel.ID) {
    self.id = id
  }
}

/// Lists models. A member sees those that they may book.
public struct ListModels: InventoryRequest, ListRequest {
  /// What the list holds.
  public typealias Item = GearModel
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<GearModel>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.listModels", access: .member, effect: .read,
    summary: "Lists models; a member sees those that they may book.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListModels(search: "camera")
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .listing(sort: "name or category", include: "tags") + [
      "search": "any part of the name or manufacturer, whatever the case and accents",
      "archived": "true for the archived ones",
    ]

  /// The room to look in. Nil means the room of `id`, or else the oldest.
  public var room: Room.ID?
  /// Only this model, even if it is archived.
  public var id: GearModel.ID?
  /// Any part of the name or manufacturer, ignoring letter case and accents.
  public var search: String?
  /// Only models of this kind.
  public var kind: GearModel.Kind?
  /// Only models in this category, in any letter case.
  public var category: String?
  /// True lists the archived ones. Nil or false lists the others.
  public var archived: Bool?
  /// The order: `name` (the default) or `category`. A leading `-` reverses it.
  public var sort: String?
  /// Related data to add to each model: `tags`.
  public var include: [String]?
  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for the models that match every filter given.
  public init(
    room: Room.ID? = nil, id: GearModel.ID? = nil, search: String? = nil,
    kind: GearModel.Kind? = nil, category: String? = nil, archived: Bool? = nil,
    sort: String? = nil, include: [String]? = nil, limit: Int? = nil, cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.search = search
    self.kind = kind
    self.category = category
    self.archived = archived
    self.sort = sort
    self.include = include
    self.limit = limit
    self.cursor = cursor
  }

  /// Throws `invalid`, naming the field, for an unknown kind or too long a search.
  public func validate() throws {
    try Check.line(search, field: "search")
    try Check.known(kind, field: "kind")
  }
}

/// Adds the attachment, a JPEG, PNG, WebP or GIF picture, to a model's photos.
public struct AddPhoto: InventoryRequest {
  /// The largest picture, in bytes.
  public static let byteLimit = 15 << 20
  /// The most photos that one model or unit can have.
  public static let countLimit = 20

  /// The model, with the new photo last in `photos`.
  public typealias Reply = GearModel
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.addPhoto", access: .staff, effect: .write,
    summary: "Adds the attached picture to a model's photos.")
  /// A valid request, which `gear describe` shows.
  public static let example = AddPhoto(model: "mod_1")

  /// The model that the picture shows.
  public var model: GearModel.ID

  /// Asks to add the picture that is sent as the call's one attachment.
  public init(model: GearModel.ID) {
    self.model = model
  }
}

/// Gives one of a model's photos as the attachment.
public struct GetPhoto: InventoryRequest {
  /// The picture's name, type and size. Its bytes are the attachment.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.getPhoto", access: .member, effect: .read,
    summary: "Gives a model's photo as the attachment.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetPhoto(model: "mod_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["photo": "the first if left out"]

  /// The model whose photo is wanted.
  public var model: GearModel.ID
  /// One of the model's `photos`. Nil means the first.
  public var photo: StoredFile.ID?

  /// Asks for one photo of a model.
  public init(model: GearModel.ID, photo: StoredFile.ID? = nil) {
    self.model = model
    self.photo = photo
  }
}
