import CGearbusZMQ
import GearbusMessaging

/// A CURVE key pair in Z85, which encrypts a connection and is a service's credential.
public struct CurveKeyPair: Codable, Sendable {
  /// The half that others know this end by: 40 characters.
  public let publicKey: String
  package let secretKey: String

  /// Makes a new pair.
  public init() throws {
    var first = [UInt8](repeating: 0, count: 41)
    var second = [UInt8](repeating: 0, count: 41)
    guard zmq_curve_keypair(&first, &second) == 0 else {
      throw ServiceError(.internal, "This libzmq was built without CURVE.")
    }
    publicKey = String(decoding: first.prefix(40), as: UTF8.self)
    secretKey = String(decoding: second.prefix(40), as: UTF8.self)
  }

  /// A 32-byte key in Z85.
  static func z85(_ key: [UInt8]) -> String? {
    var text = [UInt8](repeating: 0, count: 41)
    guard key.count == 32, zmq_z85_encode(&text, key, key.count) != nil else { return nil }
    return String(decoding: text.prefix(40), as: UTF8.self)
  }

  package static func isKey(_ text: String) -> Bool {
    var key = [UInt8](repeating: 0, count: 32)
    return text.utf8.count == 40 && zmq_z85_decode(&key, text) != nil
  }
}
