import Foundation

/// An operation, declared once. The typed client, the router, validation and `describe` all work
/// from this declaration; the stored properties are the request's fields.
///
/// Give a field that may be left out an optional type: `Decodable` ignores default values.
public protocol ServiceRequest: Codable, Sendable {
  associatedtype Reply: Codable & Sendable

  static var route: Route { get }
  /// A valid request, shown by `gear describe`.
  static var example: Self { get }
  /// What `describe` says about a field, by its name.
  static var notes: [String: String] { get }

  /// The full name that this request is sent under. Only operations that every service offers
  /// need to provide it.
  var operation: String { get }

  /// Refuses a request that is wrong whatever is stored. It runs before the handler.
  func validate() throws
}

extension ServiceRequest {
  public static var notes: [String: String] { [:] }
  public var operation: String { Self.route.name }
  public func validate() throws {}
}

/// The reply of an operation that has nothing to say: `{}`.
public struct NoReply: Codable, Hashable, Sendable {
  public init() {}
}

/// A reply together with its binary attachments.
public struct Response<Reply: Sendable>: Sendable {
  public var reply: Reply
  public var attachments: [Data]

  public init(_ reply: Reply, attachments: [Data] = []) {
    self.reply = reply
    self.attachments = attachments
  }
}
