import GearbusBusContracts
import GearbusMessaging

/// A list, item by item. It holds one page at a time and fetches the next when that is used up.
public struct ItemSequence<Request: ListRequest>: AsyncSequence, Sendable {
  /// One item of the list.
  public typealias Element = Request.Item

  /// Goes through one page at a time, and keeps the cursor for the next.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate var request: Request?
    fileprivate let fetch: @Sendable (Request) async throws -> Page<Element>
    fileprivate var items: ArraySlice<Element> = []

    /// The next item, fetching a page if need be. Nil at the end; throws if a fetch fails.
    public mutating func next() async throws -> Element? {
      while items.isEmpty, var current = request {
        let page = try await fetch(current)
        current.cursor = page.next
        items = page.items[...]
        request = page.next == nil ? nil : current
      }
      return items.popFirst()
    }
  }

  private let request: Request
  private let fetch: @Sendable (Request) async throws -> Page<Element>

  package init(
    _ request: Request, fetch: @escaping @Sendable (Request) async throws -> Page<Element>
  ) {
    self.request = request
    self.fetch = fetch
  }

  /// Starts from the request's own cursor. Each iterator fetches the pages anew.
  public func makeAsyncIterator() -> AsyncIterator { AsyncIterator(request: request, fetch: fetch) }

  /// Every item, in memory at once.
  public func all() async throws -> [Element] { try await reduce(into: []) { $0.append($1) } }
}

extension ServiceClient {
  /// Every item of a list, across its pages. The request's `limit` is the size of a page.
  public func items<Request: ListRequest>(_ request: Request, options: CallOptions = .init())
    -> ItemSequence<Request>
  {
    ItemSequence(request) { try await call($0, options: options) }
  }
}
