import GearbusServiceHost

/// A whole list as one response, fetched a page at a time as the client reads.
struct ListStream: Sendable {
  enum Format: Sendable {
    case lines, csv, xml

    static let byType: [String: Format] = [
      "application/jsonl": .lines, "application/x-ndjson": .lines, "application/jsonlines": .lines,
      "text/csv": .csv, "application/xml": .xml, "text/xml": .xml,
    ]
  }

  let context: RequestContext
  let message: RequestMessage
  let options: CallOptions
  let format: Format
  let columns: [String]

  /// The first page comes before the header, so that a refusal has its status.
  func open(as type: String) async throws -> HTTPResponse {
    guard case .object(var given) = try JSON.decode(JSONValue.self, from: message.body) else {
      throw ServiceError(.invalid, "The body must be an object.")
    }
    if given["limit"] ?? .null == .null { given["limit"] = 500 }
    let fields = given
    let first = try await page(given)
    let names = fields["fields"]?.array?.compactMap(\.string) ?? columns
    context.beginStreaming()
    return HTTPResponse(contentType: type + "; charset=utf-8") { write in
      var page = first
      var fields = fields
      if format != .lines {
        try await write(
          format == .csv
            ? SpreadsheetText.csvLine(names)
            : Array("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<items>\n".utf8))
      }
      while true {
        try await write(page.items.flatMap { try encode($0, columns: names) })
        guard let next = page.next else { break }
        fields["cursor"] = .string(next)
        page = try await self.page(fields)
      }
      if format == .xml { try await write(Array("</items>\n".utf8)) }
    }
  }

  private func page(_ fields: [String: JSONValue]) async throws -> Page<JSONValue> {
    let request = RequestMessage(
      operation: message.operation, headers: message.headers,
      body: try JSON.encode(JSONValue.object(fields)))
    return try await JSON.decode(
      Page<JSONValue>.self,
      from: context.withClient { try await $0.exchange(request, writes: false, options: options) }
        .body
    )
  }

  private func encode(_ item: JSONValue, columns: [String]) throws -> [UInt8] {
    switch format {
    case .lines: try JSON.encode(item) + [10]
    case .xml: Array("\(try Self.element("item", item))\n".utf8)
    case .csv:
      SpreadsheetText.csvLine(
        try columns.map { name in
          try item[name].flatMap {
            $0 == .null ? nil : try $0.string.map(SpreadsheetText.guarded) ?? JSON.text($0)
          } ?? ""
        })
    }
  }

  /// A key that is a user's own, and no plain name, goes in an attribute.
  private static func element(_ name: String, _ value: JSONValue) throws -> String {
    let content: String =
      switch value {
      case .object(let members):
        try members.filter { $0.value != .null }.sorted { $0.key < $1.key }.map(element).joined()
      case .array(let items): try items.map { try element("item", $0) }.joined()
      case .string(let text): text.markupEscaped
      case .null: ""
      default: try JSON.text(value)
      }
    let isName =
      name.first?.isLetter == true && name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber) }
      && !name.lowercased().hasPrefix("xml")
    return isName
      ? "<\(name)>\(content)</\(name)>" : "<entry key=\"\(name.markupEscaped)\">\(content)</entry>"
  }
}
