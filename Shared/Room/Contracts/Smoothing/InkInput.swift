import Foundation
import GearbusInk
import GearbusMessaging

/// One stroke as pads write it: a list of points, or a group that has `points`, as signature_pad's
/// `toData()` gives.
package struct WrittenStroke: Decodable, SchemaProviding {
  private enum Key: CodingKey { case points }

  package static let schema = Schema(.array, items: InkPoint.schema)
  package static let placeholder = WrittenStroke(points: [])

  package var points: Stroke
}

extension WrittenStroke {
  package init(from decoder: any Decoder) throws {
    points =
      try (try? decoder.container(keyedBy: Key.self))?.decode(Stroke.self, forKey: .points)
      ?? decoder.singleValueContainer().decode(Stroke.self)
  }
}

// Every `[Stroke]` field in this module is decoded through these, so it accepts both forms.
extension KeyedDecodingContainer {
  func decode(_ type: [Stroke].Type, forKey key: Key) throws -> [Stroke] {
    try decode([WrittenStroke].self, forKey: key).map(\.points)
  }

  func decodeIfPresent(_ type: [Stroke].Type, forKey key: Key) throws -> [Stroke]? {
    try decodeIfPresent([WrittenStroke].self, forKey: key)?.map(\.points)
  }
}

extension InkPoint: SchemaProviding {
  /// How `gear describe` and the API's description show this type.
  public static var schema: Schema { Schema(.array, format: "point", items: Schema(.number)) }
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static var placeholder: InkPoint { InkPoint(x: 0, y: 0) }
}

extension Check {
  static func ink(_ strokes: [Stroke], pointLimit: Int, field: String) throws {
    let points = strokes.reduce(0) { $0 + $1.count }
    guard points <= pointLimit else {
      throw ServiceError(
        .tooLarge, field: field, "has \(points) points, and may have \(pointLimit)")
    }
    do {
      try InkLimits.check(strokes)
    } catch {
      throw ServiceError.invalid(field: field + error.place, error.problem)
    }
  }
}

/// A request that has strokes: in `strokes`, or else as `PackedInk` in its last attachment.
package protocol InkRequest: SmoothingRequest {
  var strokes: [Stroke]? { get set }
  static var pointLimit: Int { get }
}

extension InkRequest {
  static var strokesNote: [String: String] {
    [
      "strokes":
        "each a list of [x, y, t?, pressure?] or {x, y}, with t in ms and pressure from 0 to 1; or leave it out and attach packed ink",
      "tolerance": "in pixels; 2 if left out",
    ]
  }

  func checkStrokes(tolerance: Double?) throws {
    try Check.range(tolerance, 0...1000, field: "tolerance")
    try Check.ink(strokes ?? [], pointLimit: Self.pointLimit, field: "strokes")
  }

  package func ink(attachments: some BidirectionalCollection<Data>) throws -> [Stroke] {
    if let strokes { return strokes }
    guard let packed = attachments.last else {
      throw ServiceError.invalid(field: "strokes", "is missing, and no packed ink is attached")
    }
    let strokes: [Stroke]
    do {
      strokes = try PackedInk.unpack(Array(packed))
    } catch {
      throw ServiceError.invalid(field: "attachment" + error.place, error.problem)
    }
    try Check.ink(strokes, pointLimit: Self.pointLimit, field: "attachment")
    return strokes
  }
}
