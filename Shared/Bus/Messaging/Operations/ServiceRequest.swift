import Foundation

/// An operation, declared once. The typed client, the router, validation and `describe` all work
/// from this declaration; the stored properties are the request's fields.
///
/// Give a field that may be left out an optional type: `Decodable` ignores default values.
public protocol ServiceRequest: Codable, Sendable {
  /// What a successful call returns. Use `NoReply` if there is nothing to return.
  associatedtype Reply: Codable & Sendable

  /// The operation's name, who may call it, and whether it writes.
  static var route: Route { get }
  /// A valid request, shown by `gear describe`.
  static var example: Self { get }
  /// What `describe` says about a field, by its name.
  static var notes: [String: String] { get }

  /// The full name that this request is sent under. Only operations that every service offers
  /// need to provide it.
  var operation: String { get }

  /// Throws for a request that is wrong no matter what is stored. It runs before the handler.
  func validate() throws
}

extension ServiceRequest {
  /// By default no field has a note.
  public static var notes: [String: String] { [:] }
  /// By default a request is sent under its route's name.
  public var operation: String { Self.route.name }
  /// By default every request that decodes is accepted.
  public func validate() throws {}
}

/// The reply of an operation that has nothing to say: `{}`.
public struct NoReply: Codable, Hashable, Sendable {
  /// Makes the value for such an operation's handler to return.
  public init() {}
}

/// A reply together with its binary attachments.
public struct Response<Reply: Sendable>: Sendable {
  /// The value that travels as the JSON body.
  public var reply: Reply
  /// Bytes that travel beside the body without being encoded, such as a file.
  public var attachments: [Data]

  /// Pairs a reply with its attachments, of which there may be `Limits.attachments`.
  public init(_ reply: Reply, attachments: [Data] = []) {
    self.reply = reply
    self.attachments = attachments
  }
}
