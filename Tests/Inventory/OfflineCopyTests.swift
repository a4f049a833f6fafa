import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Answers the one question that an offline desk has for the auth service.
private struct Profile: ClientInterceptor {
  let user: Identity

  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    guard request.operation == GetProfile.route.name else {
      return try await next(request, delivery)
    }
    return ReplyMessage(
      status: .ok,
      body: try JSON.encode(
        Account(id: user.id, username: user.username, role: user.role, status: .active, version: 1))
    )
  }
}

/// Takes each step at a desk that has just lost the network, then at the inventory, and compares.
private struct OfflineTwin: ClientInterceptor {
  let cage: Cage
  let user: Identity
  let seed: UInt64
  let compared: Locked<[String]>

  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    guard
      [PreviewCheckOut.route, WalkUp.route, CheckOut.route, CheckIn.route].map(\.name).contains(
        request.operation)
    else { return try await next(request, delivery) }
    let folder = try TemporaryFolder()
    var client = cage.bus.client(as: user)
    client.interceptors = [Profile(user: user)]
    let desk = OfflineDesk(folder: folder.path, client: client, clock: cage.clock.now)
    try await desk.sync()
    let expected = try? await desk.client(offline: true).exchange(request)
    let reply = try await next(request, delivery)
    guard reply.status == .ok else { return reply }
    // Only the room knows of clashes, and the copy takes it that there are none.
    if let problems = try? JSON.decode(CheckOutPreview.self, from: reply.body).problems,
      problems.contains(where: { $0.rule == nil && $0.unbooked != true })
    {
      return reply
    }
    // A fresh copy has no booking that is over, so a count that corrects one is only queued.
    if let id = try? JSON.decode(CheckIn.self, from: request.body).booking,
      try await desk.client(offline: true).call(ListBookings(id: id)).items.isEmpty
    {
      return reply
    }
    let differences = try Self.facts(of: reply).symmetricDifference(expected.map(Self.facts) ?? [])
    #expect(
      differences.sorted() == [], "seed \(seed): \(String(decoding: request.body, as: UTF8.self))")
    compared.withLock { $0.append(request.operation) }
    return withExtendedLifetime(folder) { reply }
  }

  /// A reply's values with their paths, apart from those that only the room can give.
  private static func facts(of reply: ReplyMessage) throws -> Set<String> {
    let roomsOwn = ["id", "number", "version", "expiresAt", "handOver"]
    func flatten(_ value: JSONValue, at path: String) -> [String] {
      if let items = value.array {
        return items.enumerated().flatMap { flatten($1, at: "\(path)[\($0)]") }
      }
      // A piece names the ledger entry of its late fee, whose id only the room can give.
      if path.hasSuffix(".lateFee"), value.string != nil { return [path] }
      guard case .object(let members) = value else { return ["\(path) = \(value)"] }
      return members.filter { !roomsOwn.contains($0.key) }.flatMap {
        flatten($0.value, at: "\(path).\($0.key)")
      }
    }
    return Set(flatten(try JSON.decode(JSONValue.self, from: reply.body), at: "")).filter {
      !$0.hasSuffix(" = null")
    }
  }
}

@Suite struct OfflineCopyTests {
  @Test(arguments: [1, 3, 4] as [UInt64])
  func anOfflineDeskShowsTheBookingThatTheInventoryGives(seed: UInt64) async throws {
    let compared = Locked<[String]>([])
    let loans = try await RandomLoans(seed: seed) {
      [OfflineTwin(cage: $0, user: $1, seed: seed, compared: compared)]
    }
    for _ in 0..<10 { try await loans.recordLoan() }
    #expect(Set(compared.value).count == 4 && compared.value.count > 20)
  }
}
