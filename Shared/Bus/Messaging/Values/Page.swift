/// One page of a list. Pass `next` as the request's `cursor` for the page after it.
public struct Page<Item: Codable & Sendable>: Codable, Sendable {
  public var items: [Item]
  /// Nil on the last page.
  public var next: String?

  public init(items: [Item], next: String? = nil) {
    self.items = items
    self.next = next
  }
}

/// A request that returns its results a page at a time.
public protocol ListRequest<Item>: ServiceRequest where Reply == Page<Item> {
  associatedtype Item: Codable & Sendable
  /// The most items in one page: 1 to 1,000, and 100 when nil.
  var limit: Int? { get set }
  var cursor: String? { get set }
}

extension ListRequest {
  /// The number of items that a page should hold. Throws `invalid` for a limit out of range.
  public func pageSize() throws -> Int {
    try Check.range(limit, 1...Limits.pageItems, field: "limit")
    return limit ?? 100
  }
}
