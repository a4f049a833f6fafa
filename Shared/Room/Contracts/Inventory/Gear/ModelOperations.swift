import GearbusMessaging

/// Adds a model; `GearModel` says what each field means.
public struct CreateModel: InventoryRequest, ModelFields {
  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.createModel", access: .staff, effect: .write,
    summary: "Adds a model: tagged or counted gear, a consumable, a kit or a space.")
  public static let example = CreateModel(
    name: "Cinema camera", tags: ["CAM-001", "CAM-002"], dayRate: 4500)
  public static let notes = [
    "kind": "if left out: counted with `stock`, a kit with `contents`, else tagged",
    "tags": "a unit for each; for a kit, its cases", "stock": "for gear that has no tags",
    "price": "charged once for each piece",
    "renterTypes": "who may see and book it; everybody if left out",
  ]

  public var room: Room.ID?
  public var name: String
  public var kind: GearModel.Kind?
  public var category: String?
  public var manufacturer: String?
  public var description: String?
  public var tags: [String]?
  public var stock: Int?
  public var contents: [GearModel.Content]?
  public var dayRate: Money?
  public var weekRate: Money?
  public var price: Money?
  public var classRates: [GearModel.ClassRate]?
  public var deposit: Money?
  public var lateFee: Money?
  public var replacementValue: Money?
  public var renterTypes: [String]?
  public var custom: [String: String]?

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

  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.known(kind, field: "kind")
    try checkFields()
  }
}

/// Changes the fields that are given. Bookings keep the rates and kit contents that they were made with.
public struct UpdateModel: InventoryRequest, ModelFields {
  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.updateModel", access: .staff, effect: .write,
    summary: "Changes or archives a model, or adds units to it.")
  public static let example = UpdateModel(id: "mod_1", dayRate: 5000)
  public static let notes: [String: String] =
    .editing + [
      "kind": "can change only while the model has no units and no open booking",
      "tags": "units to add; a tag that the model has already is passed over",
      "custom": "fields to set; an empty text removes one", "photos": "the ones to keep, in order",
    ]

  public var id: GearModel.ID
  public var name: String?
  public var kind: GearModel.Kind?
  public var category: String?
  public var manufacturer: String?
  public var description: String?
  public var tags: [String]?
  public var stock: Int?
  public var contents: [GearModel.Content]?
  public var dayRate: Money?
  public var weekRate: Money?
  public var price: Money?
  public var classRates: [GearModel.ClassRate]?
  public var deposit: Money?
  public var lateFee: Money?
  public var replacementValue: Money?
  public var renterTypes: [String]?
  public var custom: [String: String]?
  public var photos: [StoredFile.ID]?
  public var archived: Bool?
  public var clear: [String]?
  public var version: Int?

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

  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.known(kind, field: "kind")
    try checkFields()
  }
}

/// Makes one model of two. Units, stock, bookings, photos and places in kits and classes move over.
public struct MergeModels: InventoryRequest {
  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.mergeModels", access: .staff, effect: .write,
    summary: "Moves all of a doubled model into another, and deletes it.")
  public static let example = MergeModels(id: "mod_2", into: "mod_1")

  public var id: GearModel.ID
  public var into: GearModel.ID

  public init(id: GearModel.ID, into: GearModel.ID) {
    self.id = id
    self.into = into
  }
}

/// Deletes a model, with its units, if it was never booked. Archive one that was.
public struct DeleteModel: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deleteModel", access: .staff, effect: .write,
    summary: "Deletes a model that was never booked, with its units.")
  public static let example = DeleteModel(id: "mod_1")

  public var id: GearModel.ID

  public init(id: GearModel.ID) {
    self.id = id
  }
}

/// Lists models. A member sees those that they may book.
public struct ListModels: InventoryRequest, ListRequest {
  public typealias Item = GearModel
  public typealias Reply = Page<GearModel>
  public static let route = Route(
    "inventory.listModels", access: .member, effect: .read,
    summary: "Lists models; a member sees those that they may book.")
  public static let example = ListModels(search: "camera")
  public static let notes: [String: String] =
    .listing(sort: "name or category", include: "tags") + [
      "search": "any part of the name or manufacturer, whatever the case and accents",
      "archived": "true for the archived ones",
    ]

  public var room: Room.ID?
  public var id: GearModel.ID?
  public var search: String?
  public var kind: GearModel.Kind?
  public var category: String?
  public var archived: Bool?
  public var sort: String?
  public var include: [String]?
  public var limit: Int?
  public var cursor: String?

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

  public func validate() throws {
    try Check.line(search, field: "search")
    try Check.known(kind, field: "kind")
  }
}

/// Adds the attachment, a JPEG, PNG, WebP or GIF picture, to a model's photos.
public struct AddPhoto: InventoryRequest {
  public static let byteLimit = 15 << 20
  public static let countLimit = 20

  public typealias Reply = GearModel
  public static let route = Route(
    "inventory.addPhoto", access: .staff, effect: .write,
    summary: "Adds the attached picture to a model's photos.")
  public static let example = AddPhoto(model: "mod_1")

  public var model: GearModel.ID

  public init(model: GearModel.ID) {
    self.model = model
  }
}

/// Gives one of a model's photos as the attachment.
public struct GetPhoto: InventoryRequest {
  public typealias Reply = StoredFile
  public static let route = Route(
    "inventory.getPhoto", access: .member, effect: .read,
    summary: "Gives a model's photo as the attachment.")
  public static let example = GetPhoto(model: "mod_1")
  public static let notes = ["photo": "the first if left out"]

  public var model: GearModel.ID
  public var photo: StoredFile.ID?

  public init(model: GearModel.ID, photo: StoredFile.ID? = nil) {
    self.model = model
    self.photo = photo
  }
}
