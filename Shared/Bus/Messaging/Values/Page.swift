/// One page of a list. Pass `next` as the request's `cursor` for the page after it.
public struct Page<Item: Codable & Sendable>: Codable, Sendable {
  /// This page's items, in the list's order.
  public var items: [Item]
  /// The cursor for the next page. Nil on the last page.
  public var next: String?

  /// Makes a page. Leave out `next` for the last one.
  public init(items: [Item], next: String? = nil) {
    self.items = items
    self.next = next
  }
}

/// A request that returns its results a page at a time.
public protocol ListRequest<Item>: ServiceRequest where Reply == Page<Item> {
  /// What the list holds.
  associatedtype Item: Codable & Sendable
  /// The most items in one page: 1 to 1,000, and 100 when nil.
  var limit: Int? { get set }
  /// The `next` of the page before. Nil asks for the first page.
  var cursor: String? { get set }
}

extension ListRequest {
  /// The number of items that a page should hold. Throws `invalid` for a limit out of range.
  public func pageSize() throws -> Int {
    try Check.range(limit, 1...Limits.pageItems, field: "limit")
    return limit ?? 100
  }
}
