import GearbusBusHost

extension Service {
  /// Follows another service's change feed from its beginning, for the life of this instance.
  ///
  /// `apply` runs in one transaction with the move of the stored cursor, so each change is applied
  /// once and in order, across restarts and however many replicas run. When the cursor has expired
  /// or the source was restored, `resync` should list the source afresh; the feed goes on from the
  /// moment before it was called.
  public func follow(
    _ source: String, in database: Database,
    resync: @escaping @Sendable () async throws -> Void = {},
    apply: @escaping @Sendable (Change, Transaction) throws -> Void
  ) {
    let consumer = FeedConsumer(
      source: source, database: database, client: client, resync: resync, apply: apply)
    background("following \(source)") {
      while !Task.isCancelled {
        // The pause lets a burst of changes gather, and so cost one transaction.
        if try await consumer.step() < Limits.pageItems {
          try await Task.sleep(for: .milliseconds(50))
        }
      }
    }
  }
}

private struct FeedConsumer: Sendable {
  let source: String
  let database: Database
  let client: ServiceClient
  let resync: @Sendable () async throws -> Void
  let apply: @Sendable (Change, Transaction) throws -> Void

  /// Gives the number of changes that it has read.
  func step() async throws -> Int {
    let cursor = try await database.read(storedCursor)
    var reply: ReadChanges.Reply
    do {
      let request = ReadChanges(
        service: source, cursor: cursor, limit: Limits.pageItems, waitMs: 25_000)
      reply = try await client.call(request, options: CallOptions(waitsForService: true))
      guard !reply.items.isEmpty else { return 0 }
    } catch let error as ServiceError where error.status == .conflict {
      reply = try await client.call(ReadChanges(service: source))
      try await resync()
    } catch let error as ServiceError where error.status == .timeout {
      return 0
    }
    try await database.write { [reply] transaction in
      // Another replica was quicker.
      guard try storedCursor(transaction) == cursor else { return }
      for change in reply.items { try apply(change, transaction) }
      try transaction.run(
        "INSERT INTO gearbus_cursors VALUES (\(source), \(reply.next)) ON CONFLICT (name) DO UPDATE SET cursor = excluded.cursor"
      )
    }
    return reply.items.count
  }

  @Sendable private func storedCursor(_ transaction: Transaction) throws -> String {
    try transaction.first("SELECT cursor FROM gearbus_cursors WHERE name = \(source)") {
      try $0["cursor"]
    } ?? ReadChanges.beginning
  }
}
