import Foundation
import GearbusBusDatabase

// A service for the system tests, which can be told to be slow, to fail and to count.

/// Waits, and says which instance did.
struct Work: ServiceRequest {
  struct Reply: Codable {
    var process: Int32
    var millisecondsLeft: Int64
  }

  static let route = Route("probe.work", access: .anyone, effect: .read)
  static let example = Work()

  var sleepMs: Int?
  /// Keeps the thread, as a careless handler would.
  var blockMs: Int?
  var replyBytes: Int?
  /// Hands the sleep on to another call, through the bus.
  var nested: Bool?
}

/// Adds one, slowly enough to be interrupted between the write and its reply.
struct Count: ServiceRequest {
  typealias Reply = Int
  static let route = Route("probe.count", access: .anyone, effect: .write)
  static let example = Count()

  var sleepMs: Int?
  /// Refuses to be the first.
  var follows: Bool?
}

struct Tally: ServiceRequest {
  struct Reply: Codable {
    var counted: Int
    var started = 0
    var cancelled = 0
  }

  static let route = Route("probe.tally", access: .anyone, effect: .read)
  static let example = Tally()
}

actor Events {
  private(set) var started = 0
  private(set) var cancelled = 0

  func noteStart() { started += 1 }
  func noteCancellation() { cancelled += 1 }
}

await ServiceDefinition("probe") { service in
  let database = try await service.openDatabase(migrations: [
    Migration("counts", sql: "CREATE TABLE counts (at BIGINT)")
  ])
  let events = Events()
  let client = service.client
  let isFaulty = service.environment.settings["PROBE_FAULTY"] != nil
  let counted: @Sendable (Transaction) throws -> Int = {
    try $0.first("SELECT COUNT(*) AS n FROM counts") { try $0["n"] } ?? 0
  }

  service.serveFiles(from: database)
  service.handleWithAttachments(Work.self) { request, call in
    await events.noteStart()
    guard !isFaulty else { throw ServiceError(.unavailable, "This instance is faulty.") }
    if request.nested == true { return try await client.send(Work(sleepMs: request.sleepMs)) }
    let left = Int64((call.deadline - .now) / .milliseconds(1))
    if let block = request.blockMs { usleep(UInt32(block) * 1000) }
    do {
      if let sleep = request.sleepMs { try await Task.sleep(for: .milliseconds(sleep)) }
    } catch {
      await events.noteCancellation()
      throw error
    }
    return Response(
      Work.Reply(process: getpid(), millisecondsLeft: left),
      attachments: request.replyBytes.map { [Data(count: $0)] } ?? [])
  }
  service.handle(Count.self) { request, call in
    let count = try await database.write(for: call) { transaction in
      guard try request.follows != true || counted(transaction) > 0 else {
        throw ServiceError(.conflict, "Nothing is counted yet.")
      }
      try transaction.run("INSERT INTO counts VALUES (\(transaction.now))")
      return try counted(transaction)
    }
    try await Task.sleep(for: .milliseconds(request.sleepMs ?? 0))
    return count
  }
  service.handle(Tally.self) { _, _ in
    try await Tally.Reply(
      counted: database.read(counted), started: events.started, cancelled: events.cancelled)
  }
}.run()
