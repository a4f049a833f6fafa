import GearbusServiceHost
import GearbusTestSupport
import Testing

@Suite struct BusyTests {
  @Test func aCommandWaitsForABusyRoomAndSaysSoButNotForAQuota() async throws {
    try await withRoom { room, admin in
      let refusals = Locked([ServiceError.busy("Too many.", retryAfter: .milliseconds(5))])
      let transport = admin.transport
      var shell = admin
      shell.transport = { Refusing(refusals: refusals, room: try transport($0, $1)) }
      try await room.stock()
      try await shell.gear(
        "person list", shows: "The room is busy. Trying again in 1 second.", "Sample Student")
      refusals.withLock { $0 = [ServiceError(.rateLimited, "That is all for today.")] }
      try await shell.gear("person list", status: 9, shows: "That is all for today.")
    }
  }
}

private struct Refusing: Transport {
  let refusals: Locked<[ServiceError]>
  let room: any Transport

  func send(_ request: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage {
    if let refusal = refusals.withLock({ $0.popLast() }) { return ReplyMessage(refusal) }
    return try await room.send(request, delivery)
  }
}
