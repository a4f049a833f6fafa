/// A list request that asks for only some fields of each item: `ListNotes().selecting("id")`.
///
/// Every list accepts `fields`. Its items are then incomplete, so they come as plain JSON.
public struct FieldSelection<List: ListRequest>: ListRequest {
  /// A JSON object that has only the chosen fields.
  public typealias Item = JSONValue
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<JSONValue>
  /// The route of the list that it wraps.
  public static var route: Route { List.route }
  /// The wrapped list's example, asking for only the ids.
  public static var example: Self { List.example.selecting("id") }

  /// The list request, with its filters and its order.
  public var list: List
  /// The names of the fields to keep, 1 to 200. The service refuses a name that items lack.
  public var fields: [String]

  fileprivate init(list: List, fields: [String]) {
    self.list = list
    self.fields = fields
  }

  /// Decodes the list request and `fields` from one JSON object.
  public init(from decoder: any Decoder) throws {
    try self.init(list: List(from: decoder), fields: SelectedFields(from: decoder).fields ?? [])
  }

  /// Encodes the list request with `fields` added to its own members.
  public func encode(to encoder: any Encoder) throws {
    guard case .object(var members) = try JSONValue(encoding: list) else { return }
    members["fields"] = .array(fields.map(JSONValue.string))
    try JSONValue.object(members).encode(to: encoder)
  }

  /// The name that the wrapped list is sent under.
  public var operation: String { list.operation }

  /// The wrapped list's page size.
  public var limit: Int? {
    get { list.limit }
    set { list.limit = newValue }
  }

  /// The wrapped list's position.
  public var cursor: String? {
    get { list.cursor }
    set { list.cursor = newValue }
  }
}

extension ListRequest {
  /// The same list with only these fields in each item, which makes the reply smaller.
  public func selecting(_ fields: String...) -> FieldSelection<Self> {
    FieldSelection(list: self, fields: fields)
  }

  package static var itemFields: [String] { Schema.of(Item.self).fields?.map(\.name) ?? [] }
}

/// The `fields` of any list request, as its service reads them.
package struct SelectedFields: Decodable {
  package var fields: [String]?

  /// Removes all but the chosen fields from the items of an encoded page.
  package func apply(to page: [UInt8], known: [String]) throws -> [UInt8] {
    guard let fields else { return page }
    try Check.count(fields, 1...200, field: "fields")
    try Check.names(fields, among: known, field: "fields")
    var page = try JSON.decode(Page<[String: JSONValue]>.self, from: page)
    page.items = page.items.map { $0.filter { fields.contains($0.key) } }
    return try JSON.encode(page, writesNulls: true)
  }
}
