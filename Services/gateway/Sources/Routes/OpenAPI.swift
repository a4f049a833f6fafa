import GearbusServiceHost

/// An OpenAPI 3.1 document of the public operations that the services describe.
struct OpenAPI {
  private typealias Members = [String: JSONValue]

  let services: [ServiceDescription]

  var document: JSONValue {
    let paths = services.flatMap(\.operations).map {
      ("/api/v1/\($0.name)", JSONValue.object(methods(of: $0)))
    }
    let failure: JSONValue = [
      "type": "object", "required": ["status", "message", "details"],
      "properties": [
        "status": [
          "type": "string",
          "enum": .array(Status.allCases.dropFirst().map { .string($0.rawValue) }),
        ], "message": ["type": "string"],
        "details": [
          "type": "object", "description": "Facts for a program. `field` names the field at fault.",
        ],
      ],
    ]
    return [
      "openapi": "3.1.0",
      "info": [
        "title": "Gearbus", "version": .string(gearbusVersion),
        "description":
          "Every public operation of the services that are running. Replies can gain fields, and a string's known values can grow.",
      ],
      "tags": .array(
        services.map { ["name": .string($0.service), "description": "Version \($0.version)."] }),
      "paths": .object(Dictionary(paths + Self.filePaths) { $1 }),
      "components": [
        "securitySchemes": [
          "bearer": [
            "type": "http", "scheme": "bearer",
            "description": "A token from auth.login, or an API key.",
          ]
        ],
        "responses": [
          "Failure": [
            "description": "The call failed. After a 500, 503 or 504 a write may have happened.",
            "content": ["application/json": ["schema": failure]],
          ]
        ],
      ],
    ]
  }

  private static let bytes: JSONValue = ["schema": [:]]
  private static let failures: Members = Dictionary(
    Status.allCases.dropFirst().map {
      (String($0.httpCode), ["$ref": "#/components/responses/Failure"])
    }
  ) { $1 }

  private func methods(of operation: OperationDescription) -> Members {
    var replies: Members = [
      "application/json": ["schema": Self.schema(operation.reply, isRequest: false)]
    ]
    if operation.itemFields != nil {
      for type in ["application/jsonl", "text/csv", "application/xml"] {
        replies[type] = Self.bytes
      }
    }
    if operation.hasAttachments == true { replies["*/*"] = Self.bytes }
    var post: Members = [
      "operationId": .string(operation.name), "tags": [.string(Route.service(of: operation.name))],
      "summary": .string(operation.summary),
      "description": "For \(operation.access).",
      "requestBody": [
        "content": [
          "application/json": [
            "schema": Self.schema(operation.request, isRequest: true), "example": operation.example,
          ]
        ]
      ],
      "responses": .object(
        Self.failures.merging([
          "200": [
            "description": "The reply, or its attachment if it has one.",
            "content": .object(replies),
          ]
        ]) { $1 }),
      "security": operation.needsToken == false ? [[:], ["bearer": []]] : [["bearer": []]],
    ]
    if operation.effect != .read {
      let key: JSONValue = [
        "type": "string", "maxLength": .integer(Int64(Limits.idempotencyKeyBytes)),
      ]
      post["parameters"] = [
        [
          "name": "Idempotency-Key", "in": "header",
          "description": "A repeat with the same key happens once.", "schema": key,
        ],
        [
          "name": "Gearbus-Repeat", "in": "header",
          "description": "1 if an earlier attempt with this key got no answer.",
          "schema": ["type": "string"],
        ],
      ]
    }
    guard operation.name.hasSuffix(".changes") else { return ["post": .object(post)] }
    let get = Self.route(
      id: operation.name + "AsEvents",
      "Streams the change feed as server-sent events, which resume by Last-Event-ID.",
      parameters: [Self.parameter("cursor", in: "query")], giving: ["text/event-stream": Self.bytes]
    )
    return ["post": .object(post), "get": .object(get)]
  }

  private static var filePaths: [(String, JSONValue)] {
    let service = parameter("service", in: "path")
    var put = route(
      id: "uploadFile", "Streams a file to a service that keeps files.",
      parameters: [service, parameter("name", in: "query")],
      giving: ["application/json": ["schema": schema(.of(StoredFile.self), isRequest: false)]])
    put["requestBody"] = [
      "content": ["application/octet-stream": ["schema": ["type": "string", "format": "binary"]]]
    ]
    let get = route(
      id: "downloadFile", "Streams a file from a service.",
      parameters: [service, parameter("id", in: "path")], giving: ["*/*": bytes])
    return [
      ("/api/v1/files/{service}", ["put": .object(put)]),
      ("/api/v1/files/{service}/{id}", ["get": .object(get)]),
    ]
  }

  private static func route(
    id: String, _ summary: String, parameters: [JSONValue], giving content: JSONValue
  ) -> Members {
    [
      "operationId": .string(id), "summary": .string(summary), "parameters": .array(parameters),
      "security": [["bearer": []]],
      "responses": .object(
        failures.merging(["200": ["description": "Done.", "content": content]]) { $1 }),
    ]
  }

  private static func parameter(_ name: String, in place: String) -> JSONValue {
    [
      "name": .string(name), "in": .string(place), "required": .bool(place == "path"),
      "schema": ["type": "string"],
    ]
  }

  /// A request may have only the known values of a string, and a reply can have new ones.
  private static func schema(
    _ schema: Schema, isRequest: Bool, mayBeNull: Bool = false, note: String? = nil
  ) -> JSONValue {
    var members: Members = [:]
    let isNullable = mayBeNull || schema.format == "room-time-or-null"
    if schema.type != .any {
      members["type"] =
        isNullable ? [.string(schema.type.name), "null"] : .string(schema.type.name)
    }
    members["format"] = schema.format.map(JSONValue.string)
    members["description"] = note.map(JSONValue.string)
    if let values = schema.values?.map(JSONValue.string) {
      members[isRequest ? "enum" : "examples"] = .array(
        values + (isRequest && isNullable ? [.null] : []))
    }
    members["items"] = schema.items.map { self.schema($0, isRequest: isRequest) }
    if let fields = schema.fields, !fields.isEmpty {
      members["properties"] = .object(
        Dictionary(
          fields.map {
            (
              $0.name,
              self.schema($0.schema, isRequest: isRequest, mayBeNull: !$0.required, note: $0.note)
            )
          }
        ) { $1 })
      // A list's `fields` can leave out any of an item's.
      if fields.contains(where: \.required) {
        members["required"] = .array(fields.filter(\.required).map { .string($0.name) })
      }
      if !isRequest, fields.map(\.name) == ["items", "next"],
        case .object(var item) = fields[0].schema.items.map({ self.schema($0, isRequest: false) })
      {
        item["required"] = nil
        members["properties"] = [
          "items": ["type": "array", "items": .object(item)], "next": ["type": ["string", "null"]],
        ]
      }
    }
    return .object(members)
  }
}
