/// A list request that asks for only some fields of each item: `ListBookings().selecting("id")`.
///
/// Every list takes `fields`. Its items are then no longer whole, so they come as plain JSON.
public struct FieldSelection<List: ListRequest>: ListRequest {
  public typealias Item = JSONValue
  public typealias Reply = Page<JSONValue>
  public static var route: Route { List.route }
  public static var example: Self { List.example.selecting("id") }

  public var list: List
  public var fields: [String]

  fileprivate init(list: List, fields: [String]) {
    self.list = list
    self.fields = fields
  }

  public init(from decoder: any Decoder) throws {
    try self.init(list: List(from: decoder), fields: SelectedFields(from: decoder).fields ?? [])
  }

  public func encode(to encoder: any Encoder) throws {
    guard case .object(var members) = try JSONValue(encoding: list) else { return }
    members["fields"] = .array(fields.map(JSONValue.string))
    try JSONValue.object(members).encode(to: encoder)
  }

  public var operation: String { list.operation }

  public var limit: Int? {
    get { list.limit }
    set { list.limit = newValue }
  }

  public var cursor: String? {
    get { list.cursor }
    set { list.cursor = newValue }
  }
}

extension ListRequest {
  public func selecting(_ fields: String...) -> FieldSelection<Self> {
    FieldSelection(list: self, fields: fields)
  }

  package static var itemFields: [String] { Schema.of(Item.self).fields?.map(\.name) ?? [] }
}

/// The `fields` of any list request, as its service reads them.
package struct SelectedFields: Decodable {
  package var fields: [String]?

  /// Leaves the chosen fields of a page's items.
  package func apply(to page: [UInt8], known: [String]) throws -> [UInt8] {
    guard let fields else { return page }
    try Check.count(fields, 1...200, field: "fields")
    try Check.names(fields, among: known, field: "fields")
    var page = try JSON.decode(Page<[String: JSONValue]>.self, from: page)
    page.items = page.items.map { $0.filter { fields.contains($0.key) } }
    return try JSON.encode(page, writesNulls: true)
  }
}
