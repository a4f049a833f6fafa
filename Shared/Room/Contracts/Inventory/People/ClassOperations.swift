import GearbusMessaging

/// One section of a class in one term. The models that it lists are for its students and
/// instructors, and for others only if the model names their renter type.
public struct RoomClass: Codable, Hashable, Sendable {
  public typealias ID = Identifier<RoomClass>

  /// What a list adds when `include` asks for it. For staff.
  public struct Included: Codable, Hashable, Sendable {
    public var students: [Person.ID]?

    public init(students: [Person.ID]? = nil) {
      self.students = students
    }
  }

  public var id: ID
  public var room: Room.ID
  public var name: String
  public var section: String?
  public var term: String?
  /// The term's first and last days. A booking gets the class's models only within them.
  public var firstDay: CalendarDay?
  public var lastDay: CalendarDay?
  public var instructors: [Person.ID]
  public var models: [GearModel.ID]
  /// Whether, in its term, its students may take nothing but what their classes list.
  public var exclusive: Bool
  public var archived: Bool
  public var version: Int
  public var included: Included?

  public init(
    id: ID, room: Room.ID, name: String, section: String? = nil, term: String? = nil,
    firstDay: CalendarDay? = nil, lastDay: CalendarDay? = nil, instructors: [Person.ID] = [],
    models: [GearModel.ID] = [], exclusive: Bool = false, archived: Bool = false, version: Int,
    included: Included? = nil
  ) {
    self.id = id
    self.room = room
    self.name = name
    self.section = section
    self.term = term
    self.firstDay = firstDay
    self.lastDay = lastDay
    self.instructors = instructors
    self.models = models
    self.exclusive = exclusive
    self.archived = archived
    self.version = version
    self.included = included
  }
}

/// The fields that adding and changing a class share.
package protocol ClassFields {
  var section: String? { get }
  var term: String? { get }
  var firstDay: CalendarDay? { get }
  var lastDay: CalendarDay? { get }
  var instructors: [Person.ID]? { get }
  var models: [GearModel.ID]? { get }
  var exclusive: Bool? { get }
  var enrol: [Person.ID]? { get }
}

extension ClassFields {
  fileprivate func checkFields(name: String?) throws {
    try Check.name(name, field: "name")
    try Check.line(section, field: "section")
    try Check.line(term, field: "term")
    try Check.count(instructors, 0...100, field: "instructors")
    try Check.count(models, 0...10_000, field: "models")
    try Check.count(enrol, 0...10_000, field: "enrol")
  }
}

/// Adds a section of a class; `RoomClass` says what each field means.
public struct CreateClass: InventoryRequest, ClassFields {
  public typealias Reply = RoomClass
  public static let route = Route(
    "inventory.createClass", access: .staff, effect: .write,
    summary: "Adds a section of a class, with the models that its students may take.")
  public static let example = CreateClass(
    name: "Cinematography", section: "A", term: "Spring 2031", models: ["mod_1"], enrol: ["per_1"])
  public static let notes = [
    "exclusive": "its students may take nothing but what their classes list"
  ]

  public var room: Room.ID?
  public var name: String
  public var section: String?
  public var term: String?
  public var firstDay: CalendarDay?
  public var lastDay: CalendarDay?
  public var instructors: [Person.ID]?
  public var models: [GearModel.ID]?
  public var exclusive: Bool?
  public var enrol: [Person.ID]?

  public init(
    room: Room.ID? = nil, name: String, section: String? = nil, term: String? = nil,
    firstDay: CalendarDay? = nil, lastDay: CalendarDay? = nil, instructors: [Person.ID]? = nil,
    models: [GearModel.ID]? = nil, exclusive: Bool? = nil, enrol: [Person.ID]? = nil
  ) {
    self.room = room
    self.name = name
    self.section = section
    self.term = term
    self.firstDay = firstDay
    self.lastDay = lastDay
    self.instructors = instructors
    self.models = models
    self.exclusive = exclusive
    self.enrol = enrol
  }

  public func validate() throws { try checkFields(name: name) }
}

/// Changes the fields that are given, and enrols or withdraws students.
public struct UpdateClass: InventoryRequest, ClassFields {
  public typealias Reply = RoomClass
  public static let route = Route(
    "inventory.updateClass", access: .staff, effect: .write,
    summary: "Changes or archives a class, or enrols and withdraws students.")
  public static let example = UpdateClass(id: "cls_1", enrol: ["per_2"])
  public static let notes: [String: String] =
    .editing + ["instructors": "replaces them all", "models": "replaces them all"]

  public var id: RoomClass.ID
  public var name: String?
  public var section: String?
  public var term: String?
  public var firstDay: CalendarDay?
  public var lastDay: CalendarDay?
  public var instructors: [Person.ID]?
  public var models: [GearModel.ID]?
  public var exclusive: Bool?
  public var enrol: [Person.ID]?
  public var withdraw: [Person.ID]?
  public var archived: Bool?
  public var clear: [String]?
  public var version: Int?

  public init(
    id: RoomClass.ID, name: String? = nil, section: String? = nil, term: String? = nil,
    firstDay: CalendarDay? = nil, lastDay: CalendarDay? = nil, instructors: [Person.ID]? = nil,
    models: [GearModel.ID]? = nil, exclusive: Bool? = nil, enrol: [Person.ID]? = nil,
    withdraw: [Person.ID]? = nil, archived: Bool? = nil, clear: [String]? = nil, version: Int? = nil
  ) {
    self.id = id
    self.name = name
    self.section = section
    self.term = term
    self.firstDay = firstDay
    self.lastDay = lastDay
    self.instructors = instructors
    self.models = models
    self.exclusive = exclusive
    self.enrol = enrol
    self.withdraw = withdraw
    self.archived = archived
    self.clear = clear
    self.version = version
  }

  public func validate() throws {
    try checkFields(name: name)
    try Check.count(withdraw, 0...10_000, field: "withdraw")
  }
}

/// Deletes a class that has no students. Archive one that has.
public struct DeleteClass: InventoryRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "inventory.deleteClass", access: .staff, effect: .write,
    summary: "Deletes a class that has no students.")
  public static let example = DeleteClass(id: "cls_1")

  public var id: RoomClass.ID

  public init(id: RoomClass.ID) {
    self.id = id
  }
}

/// Lists classes. A member sees those that they take or teach.
public struct ListClasses: InventoryRequest, ListRequest {
  public typealias Item = RoomClass
  public typealias Reply = Page<RoomClass>
  public static let route = Route(
    "inventory.listClasses", access: .member, effect: .read,
    summary: "Lists classes; a member sees their own.")
  public static let example = ListClasses(search: "spring")
  public static let notes: [String: String] =
    .listing(sort: "name", include: "students") + [
      "search": "any part of the name, section or term", "person": "who takes or teaches it",
      "archived": "true for the archived ones",
    ]

  public var room: Room.ID?
  public var id: RoomClass.ID?
  public var search: String?
  public var person: Person.ID?
  public var archived: Bool?
  public var sort: String?
  public var include: [String]?
  public var limit: Int?
  public var cursor: String?

  public init(
    room: Room.ID? = nil, id: RoomClass.ID? = nil, search: String? = nil, person: Person.ID? = nil,
    archived: Bool? = nil, sort: String? = nil, include: [String]? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.room = room
    self.id = id
    self.search = search
    self.person = person
    self.archived = archived
    self.sort = sort
    self.include = include
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.line(search, field: "search", maxLength: 610) }
}
