import Foundation
import GearbusBusClient
import GearbusContracts

/// A step at the desk that the room has not taken yet.
public struct QueuedStep: Codable, Hashable, Sendable {
  /// Why the room would not take it.
  public struct Refusal: Codable, Hashable, Sendable {
    /// The status of the room's reply.
    public var status: Status
    /// The room's own words.
    public var message: String
    /// The room rule that it goes against, if staff could override that.
    public var rule: String?
  }

  /// Its place in the queue.
  public internal(set) var number: Int
  /// Such as `inventory.checkOut`.
  public internal(set) var operation: String
  /// The request's fields, but for its occasion.
  public internal(set) var fields: [String: JSONValue]
  /// When it happened and who did it, under an id that lets it happen once.
  public internal(set) var occasion: Occasion
  /// Set while it waits for staff, and not for the network.
  public internal(set) var refusal: Refusal?
  /// In base64.
  var attachments: [String]

  static let operations = [
    CheckOut.route.name, WalkUp.route.name, CheckIn.route.name, ReportDamage.route.name,
    PassLoan.route.name,
  ]

  /// The idempotency key names the step, so that a caller's own repeat is no second one.
  init(_ request: RequestMessage) throws {
    fields = try JSON.decode([String: JSONValue].self, from: request.body)
    occasion =
      try fields.removeValue(forKey: "occasion").flatMap {
        try JSON.decode(Occasion?.self, from: JSON.encode($0))
      }
      ?? Occasion(id: request.headers.idempotencyKey ?? [UInt8].random(count: 16).hex)
    number = 0
    operation = request.operation
    attachments = request.attachments.map { $0.base64EncodedString() }
  }

  var makesLoan: Bool { operation == WalkUp.route.name || operation == PassLoan.route.name }

  func message() throws -> RequestMessage {
    let body = fields.merging(["occasion": try JSONValue(encoding: occasion)]) { $1 }
    return RequestMessage(
      operation: operation, body: try JSON.encode(JSONValue.object(body)),
      attachments: attachments.compactMap { Data(base64Encoded: $0) })
  }

  /// Nil for a step of another kind.
  func request<Request: QueueableRequest>(_ type: Request.Type) throws -> Request? {
    guard operation == Request.route.name else { return nil }
    let request = try JSON.decode(type, from: message().body)
    try request.validate()
    return request
  }
}
