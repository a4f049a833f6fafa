import GearbusBusContracts
import GearbusMessaging

/// A service's changes, in order and without end. It waits while the service is down, ends when its
/// task is cancelled, and throws `conflict` when its cursor is too old to continue from.
public struct ChangeSequence: AsyncSequence, Sendable {
  /// Reads the feed a batch at a time, and keeps its own cursor.
  public struct AsyncIterator: AsyncIteratorProtocol, Sendable {
    fileprivate let client: ServiceClient
    fileprivate var request: ReadChanges
    fileprivate var items: ArraySlice<Change> = []

    /// Waits for the next change. Nil once the task is cancelled.
    public mutating func next() async throws -> Change? {
      while items.isEmpty, !Task.isCancelled {
        do {
          let options = CallOptions(timeout: .seconds(30), waitsForService: true)
          let reply = try await client.call(request, options: options)
          items = reply.items[...]
          request.cursor = reply.next
        } catch let error as ServiceError
          where error.status.isInDoubt || error.status == .rateLimited
        {
          try? await Task.sleep(for: .milliseconds(.random(in: 100...300)))
        } catch is CancellationError {
          return nil
        }
      }
      return items.popFirst()
    }
  }

  fileprivate let start: AsyncIterator

  /// Starts reading from the cursor that the sequence was made with.
  public func makeAsyncIterator() -> AsyncIterator { start }
}

extension ServiceClient {
  /// Follows a service's change feed from a change's `cursor`, from `ReadChanges.beginning`, or
  /// with nil from the moment that the first item is asked for.
  public func changes(of service: String, after cursor: String? = nil) -> ChangeSequence {
    let request = ReadChanges(service: service, cursor: cursor, waitMs: 25_000)
    return ChangeSequence(start: .init(client: self, request: request))
  }
}
