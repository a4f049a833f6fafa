import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@testable import GearbusSharing

/// The sharing service alone, with stubs for its peers and a clock that the test moves.
struct SharingFixture {
  let peers = StubPeers()
  let clock = TestClock()
  let bus: InProcessBus
  let member: ServiceClient
  /// Staff of the sample room, and of no other.
  let staff: ServiceClient
  let admin: ServiceClient
  /// The service's own, to see what is stored and what is still to do.
  let database: Database
  private let storage: TestStorage
  private let lifetime: BusLifetime

  init(settings: [String: String] = [:]) async throws {
    bus = InProcessBus(fallback: peers.stubs)
    lifetime = BusLifetime(bus)
    storage = try TestStorage(lasting: true)
    member = bus.client(as: .member)
    staff = bus.client(as: .staff, in: Sample.room)
    admin = bus.client(as: .admin)
    database = try await Database(
      Storage(service: "sharing", environment: .init(storage)), migrations: .sharing, now: clock.now
    )
    try await bus.start(peers.auth)
    try await restart(settings: settings)
  }

  func restart(settings: [String: String] = [:]) async throws {
    try await bus.start(.sharing, environment: .init(storage, settings: settings, clock: clock))
  }

  /// Waits until both feeds have been read to their ends, and no job is due or running.
  func settle(sourceLocation: SourceLocation = #_sourceLocation) async throws {
    let ends = ["inventory": peers.inventoryFeed.end, "auth": peers.authFeed.end]
      .compactMapValues(\.self)
    let isSettled = try await eventually(within: .seconds(60)) {
      try await database.read { transaction in
        try ends.allSatisfy {
          try transaction.exists("gearbus_cursors WHERE name = \($0) AND cursor = \($1)")
        } && !transaction.exists("jobs WHERE lease IS NOT NULL OR due_at <= \(transaction.now)")
      }
    }
    try #require(isSettled, sourceLocation: sourceLocation)
  }

  func advance(by span: Duration) async throws {
    clock.advance(by: span)
    try await settle()
  }

  /// Changes the sample booking, and lets the service hear of it.
  func changeBooking(_ edit: (inout Booking) -> Void = { _ in }) async throws {
    peers.bookings.withLock { edit(&$0[0]) }
    try await announce("booking", Sample.booking.id)
  }

  /// Lets the service hear that something in the sample room has changed.
  func announce(_ kind: String, _ id: some CustomStringConvertible, missed: Bool = false)
    async throws
  {
    peers.inventoryFeed.add(kind, id, room: Sample.room.id, missed: missed)
    try await settle()
  }

  /// Once all that is due has been tried.
  func deliveries() async throws -> [QueuedDelivery] {
    try await settle()
    return try await admin.call(ListDeliveries()).items
  }

  /// The mails that have been queued, by subject.
  func mails() async throws -> [MailRecord] {
    try await settle()
    let jobs: [Job] = try await database.read {
      try $0.rows("SELECT job FROM jobs ORDER BY subject") { try $0.json("job") }
    }
    return jobs.compactMap { if case .mail(let mail) = $0 { mail } else { nil } }
  }

  func filedMails() async throws -> [Data] {
    try await settle()
    let folder = try #require(storage.folder).path + "/mail"
    guard Files.exists(folder) else { return [] }
    return try FileManager.default.contentsOfDirectory(atPath: folder).map {
      try Files.read("\(folder)/\($0)")
    }
  }

  func open(_ link: ShareLink, item: Int? = nil, offset: Int64? = nil, counts: Bool? = nil)
    async throws -> Response<OpenLink.Reply>
  {
    let secret = String(link.url.split(separator: "/").last ?? "")
    return try await bus.client().send(
      OpenLink(secret: secret, item: item, offset: offset, counts: counts))
  }

  func text(of link: ShareLink, item: Int? = nil) async throws -> String {
    String(decoding: try await open(link, item: item).attachments[0], as: UTF8.self)
  }

  func status(ofOpening link: ShareLink, item: Int? = nil) async -> Status {
    await failure { try await open(link, item: item) }?.status ?? .ok
  }
}

extension InProcessBus {
  /// A user who has a role in one room only.
  func client(as role: Role, in room: Room) -> ServiceClient {
    client(
      as: Identity(
        id: .init("\(role)_of_\(room.id)"), username: role.name, role: .member,
        rooms: [room.id.description: role]))
  }
}

extension ServiceClient {
  func status(of request: some ServiceRequest) async -> Status {
    await failure { try await call(request) }?.status ?? .ok
  }

  /// The field for which the request is refused.
  func refusedField(of request: some ServiceRequest) async -> String? {
    await failure { try await call(request) }?.field
  }
}
