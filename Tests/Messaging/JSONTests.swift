import Foundation
import GearbusMessaging
import GearbusTestSupport
import Testing

private struct Order: Codable, Equatable {
  struct Line: Codable, Equatable {
    var quantity: Int
    var weight: Double?
  }

  var name: String
  var lines: [Line]
  var small: UInt8?
}

private func decode<Value: Decodable>(_ type: Value.Type, _ text: String) throws -> Value {
  try JSON.decode(type, from: Array(text.utf8))
}

private func encode(_ value: some Encodable, writesNulls: Bool = false) throws -> String {
  String(decoding: try JSON.encode(value, writesNulls: writesNulls), as: UTF8.self)
}

private func randomValue(_ random: inout SeededGenerator, depth: Int = 0) -> JSONValue {
  func text() -> String {
    let alphabet: [String] = [
      "a", "long plain run", "\"", "\\", "/", "\n", "\t", "\u{1}", "é", "語", "🎥", " ", "\u{7F}",
    ]
    return (0..<Int.random(in: 0...6, using: &random)).map { _ in
      alphabet[Int.random(in: alphabet.indices, using: &random)]
    }.joined()
  }
  let count = Int.random(in: 0...4, using: &random)
  return switch Int.random(in: 0...(depth < 4 ? 6 : 4), using: &random) {
  case 0: .null
  case 1: .bool(.random(using: &random))
  case 2:
    .integer(
      Int64.random(in: .min ... .max, using: &random) >> Int.random(in: 0...63, using: &random))
  case 3: .number(Double(Int.random(in: -9999...9999, using: &random)) + 0.125)
  case 4: .string(text())
  case 5: .array((0..<count).map { _ in randomValue(&random, depth: depth + 1) })
  default:
    .object(
      Dictionary((0..<count).map { _ in (text(), randomValue(&random, depth: depth + 1)) }) { $1 })
  }
}

@Suite struct JSONTests {
  @Test(arguments: [1, 2, 3] as [UInt64]) func agreesWithFoundationInBothDirections(seed: UInt64)
    throws
  {
    var random = SeededGenerator(seed: seed)
    for _ in 0..<300 {
      let value = randomValue(&random)
      #expect(try JSONDecoder().decode(JSONValue.self, from: Data(JSON.encode(value))) == value)
      #expect(try JSON.decode(JSONValue.self, from: Array(JSONEncoder().encode(value))) == value)
    }
  }

  @Test(arguments: [4, 5] as [UInt64]) func damagedTextIsRefusedOrReadAsFoundationReadsIt(
    seed: UInt64
  ) throws {
    var random = SeededGenerator(seed: seed)
    for _ in 0..<1500 {
      var bytes = try JSON.encode(JSONValue.array([randomValue(&random)]))
      bytes[Int.random(in: bytes.indices, using: &random)] =
        Array("\"\\{}[],:0e-".utf8 + [0, 0xFF]).randomElement(using: &random) ?? 0
      guard let ours = try? JSON.decode(JSONValue.self, from: bytes) else { continue }
      #expect(
        (try? JSONSerialization.jsonObject(with: Data(bytes), options: .fragmentsAllowed)) != nil,
        "\(ours)")
    }
  }

  @Test(arguments: [
    (#"{"lines": []}"#, "`name` is missing."),
    (#"{"name": 7, "lines": []}"#, "`name` must be a string, not 7."),
    (#"{"name": null, "lines": []}"#, "`name` must be a string, not null."),
    (
      #"{"name": "", "lines": [{"quantity": 1}, {"quantity": 1.5}]}"#,
      "`lines[1].quantity` must be a whole number, not 1.5."
    ),
    (
      #"{"name": "", "lines": [{"quantity": 1, "weight": NaN}]}"#,
      "`lines[0].weight` must be a finite number, not NaN."
    ),
    (
      #"{"name": "", "lines": [{"quantity": 1, "weight": -Infinity}]}"#,
      "`lines[0].weight` must be a finite number, not -Infinity."
    ),
    (
      #"{"name": "", "lines": [{"quantity": 1, "weight": 1e999}]}"#,
      "`lines[0].weight` must be a finite number, not 1e999."
    ),
    (#"{"name": "", "lines": [], "small": 256}"#, "`small` must be a smaller number, not 256."),
    (
      #"{"name": "", "lines": [{"quantity": 99999999999999999999}]}"#,
      "`lines[0].quantity` must be a smaller number, not 99999999999999999999."
    ),
    (
      #"{"name": "", "lines": [{"quantity": }]}"#,
      "`lines[0].quantity` is not valid JSON: expected a value at byte 36."
    ),
    ("[]", "The body must be an object, not a list."),
    ("", "The body is not valid JSON: expected a value at byte 0."),
    ("{} x", "The body is not valid JSON: expected the end of the text at byte 3."),
  ])
  func aFaultNamesItsField(json: String, message: String) async {
    let error = await failure { try decode(Order.self, json) }
    #expect(error?.status == .invalid)
    #expect(error?.message == message)
  }

  @Test func unknownFieldsAreIgnoredAndOrderDoesNotMatter() throws {
    let order = try decode(
      Order.self, #"{"new": {"a": [1]}, "lines": [{"quantity": 2.0}], "na\u006de": "\ud83c\udfa5"}"#
    )
    #expect(order == Order(name: "🎥", lines: [.init(quantity: 2)]))
  }

  @Test func depthHasALimit() async throws {
    func nested(_ depth: Int) -> String {
      String(repeating: "[", count: depth) + String(repeating: "]", count: depth)
    }
    #expect(await failure { try decode(JSONValue.self, nested(64)) } == nil)
    #expect(
      await failure { try decode(JSONValue.self, nested(100_000)) }?.message.contains("64 levels")
        == true)
  }

  @Test func nilIsLeftOutOrWrittenAsNull() throws {
    let line = Order.Line(quantity: 1)
    #expect(try encode(line) == #"{"quantity":1}"#)
    #expect(try encode(line, writesNulls: true) == #"{"quantity":1,"weight":null}"#)
  }

  @Test func foundationTypesAndEnumsTravel() throws {
    enum Shape: Codable, Equatable {
      case dot
      case box(width: Float)
    }
    struct Mixed: Codable, Equatable {
      var at = Date(timeIntervalSince1970: 86_400)
      var bytes = Data([1, 2])
      var shapes = [Shape.dot, .box(width: 0.1)]
      var counts = ["a": UInt64.max]
    }
    let text = try encode(Mixed())
    #expect(
      text
        == #"{"at":"1970-01-02T00:00:00Z","bytes":"AQI=","shapes":[{"dot":{}},{"box":{"width":0.1}}],"counts":{"a":18446744073709551615}}"#
    )
    #expect(try decode(Mixed.self, text) == Mixed())
  }

  @Test func anEncoderThatGoesBackToAClosedContainerStillWorks() throws {
    struct Interleaved: Encodable {
      enum Key: CodingKey { case a, b }

      func encode(to encoder: any Encoder) throws {
        var outer = encoder.container(keyedBy: Key.self)
        var a = outer.nestedUnkeyedContainer(forKey: .a)
        var b = outer.nestedUnkeyedContainer(forKey: .b)
        try a.encode(1)
        try b.encode(2)
      }
    }
    #expect(try JSONValue(encoding: Interleaved()) == ["a": [1], "b": [2]])
  }

  @Test func aSchemaComesFromHowATypeDecodes() {
    struct Tree: Decodable {
      var role: Role?
      var children: [Tree]
      var orders: [Order]
      var label: String?
    }
    let fields = Schema.of(Tree.self, notes: ["label": "shown"]).fields ?? []
    #expect(
      fields.map { "\($0.name) \($0.schema.type) \($0.required)" } == [
        "role string false", "children array true", "orders array true", "label string false",
      ])
    #expect(fields.first?.schema.values == ["member", "desk", "staff", "admin"])
    #expect(fields.last?.note == "shown")
    #expect(
      fields.dropFirst(2).first?.schema.items?.fields?.map(\.name) == ["name", "lines", "small"])
  }
}
