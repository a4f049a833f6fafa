import Foundation
import GearbusDatabase
import GearbusDrawing

/// What every part of the service works with.
struct Office: Sendable {
  let database: Database
  let environment: ServiceEnvironment
  let peers: ServiceContainer
  let log: Log
  /// Tells the courier that a job has been added.
  let bell = Bell()
  let addressRule: AddressRule
  let agreementsInHand = Locked<[HandOver.ID: Task<Agreements.Stored, any Error>]>([:])
  private let drawing = Lane("drawing", queueLimit: 64)
  private let fonts = FontLibrary()

  init(database: Database, service: Service) throws {
    self.database = database
    environment = service.environment
    log = service.log
    peers = ServiceContainer(client: service.client)
    addressRule = try AddressRule(allowing: environment.settings["GEAR_WEBHOOK_NETWORKS"])
    try Site(stored: .init(), environment: environment).check()
  }

  var inventory: any InventoryService { peers[.inventory] }
  var auth: any AuthenticationService { peers[.authentication] }
  var smoothing: any SmoothingService { peers[.smoothing] }

  func queue(_ transaction: Transaction) -> JobQueue {
    JobQueue(transaction: transaction, bell: bell)
  }

  func site() async throws -> Site { try await database.read(site) }

  @Sendable func site(in transaction: Transaction) throws -> Site {
    Site(
      stored: try transaction.record("settings", id: Site.id) ?? .init(), environment: environment)
  }

  /// The room with this id, or with nil the oldest.
  func room(_ id: Room.ID?) async throws -> Room {
    try await inventory.items(ListRooms()).first { $0.id == id ?? $0.id }.orNotFound(
      "room", "names no room")
  }

  /// The same, for a caller who has to have a role there.
  func room(_ id: Room.ID?, for call: Call, as role: Role) async throws -> Room {
    let room = try await room(id)
    guard try call.caller.requireUser().role(in: room.id).includes(role) else {
      throw ServiceError(.forbidden, "\(call.route.name) is for the \(role) of this room.")
    }
    return room
  }

  /// With `call`, the inventory is asked as its caller, so that its rule on who sees what is the only one.
  func booking(_ id: Booking.ID, for call: Call? = nil, including: [String]? = nil) async throws
    -> Booking
  {
    try await inventory.call(
      ListBookings(id: id, include: including), options: call?.asCaller ?? .init()
    ).items.first
      .orNotFound("booking", "names no booking")
  }

  /// Draws on a room's paper.
  func draw(for room: Room, _ work: @escaping @Sendable (Letterhead) throws -> Data) async throws
    -> Data
  {
    let (paper, logo) = try await database.read { transaction in
      let style = try RoomStyle(of: room.id, in: transaction)
      return (style.paper(in: room), try style.logo.map(transaction.files.contents))
    }
    return try await drawing.run { [fonts] in
      try work(Letterhead(name: room.name, paper: paper, logo: logo.map(Logo.init), fonts: fonts))
    }
  }
}

extension Transaction {
  /// The JSON in the `record` of a table's row.
  func record<Value: Decodable>(_ table: SQL, id: some SQLValueConvertible) throws -> Value? {
    try first("SELECT record FROM \(table) WHERE id = \(id)") { try $0.json("record") }
  }

  func save(_ value: some Encodable, in table: SQL, id: some SQLValueConvertible) throws {
    try upsert(table, id: id, ["record": JSON.text(value)])
  }
}
