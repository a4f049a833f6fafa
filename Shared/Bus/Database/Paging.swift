import GearbusBusHost

extension Transaction {
  /// One page of a list, by keyset: it costs the same at any depth, and a write between two pages
  /// neither repeats nor skips an item.
  ///
  /// `query` is a SELECT whose columns include `id` and `sort_key`, which is text or an integer.
  public func page<Request: ListRequest>(
    _ request: Request, of query: SQL, descending: Bool = false,
    _ read: (Row) throws -> Request.Item
  ) throws -> Page<Request.Item> {
    try page(for: request, of: query, descending: descending, read)
  }

  /// The same, with items of any type.
  package func page<Item>(
    for request: some ListRequest, of query: SQL, descending: Bool, _ read: (Row) throws -> Item
  ) throws -> Page<Item> {
    let size = try request.pageSize()
    let after: SQL? = try request.cursor.map { text in
      let position = try Position(cursor: text)
      let key: SQL = position.number.map { "\($0)" } ?? "\(position.text)"
      return descending
        ? "(sort_key, id) < (\(key), \(position.id))" : "(sort_key, id) > (\(key), \(position.id))"
    }
    let order: SQL = descending ? "sort_key DESC, id DESC" : "sort_key, id"
    var items = [Item]()
    var last = Position(id: "")
    var hasMore = false
    do {
      try connection.run(
        "SELECT * FROM (\(query)) AS listed WHERE \(.all(after)) ORDER BY \(order) LIMIT \(size + 1)"
      ) { row in
        guard items.count < size else {
          hasMore = true
          return
        }
        items.append(try read(row))
        guard items.count == size else { return }
        let key = row.value("sort_key") ?? .null
        last = Position(
          number: Int64(sqlValue: key), text: String(sqlValue: key), id: try row["id"])
      }
    } catch let error as DatabaseError where error.isTypeMismatch && after != nil {
      throw Position.foreign
    }
    return Page(items: items, next: hasMore ? try JSON.encode(last).base64URL : nil)
  }
}

private struct Position: Codable {
  static let foreign = ServiceError.invalid(
    field: "cursor", "must be the `next` of an earlier page")

  var number: Int64?
  var text: String?
  var id: String
}

extension Position {
  init(cursor: String) throws {
    guard let bytes = [UInt8](base64URL: cursor),
      let position = try? JSON.decode(Self.self, from: bytes)
    else { throw Self.foreign }
    self = position
  }
}
