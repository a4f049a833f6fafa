import Foundation

/// The one error that crosses the wire. Any other error that a handler throws is logged, and the
/// caller sees `internal`.
public struct ServiceError: LocalizedError, Hashable, Sendable, CustomStringConvertible {
  public var status: Status
  /// A sentence for a person.
  public var message: String
  /// Facts for a program. `field` names the request field at fault, if one is.
  public var details: [String: JSONValue]

  public init(_ status: Status, _ message: String, details: [String: JSONValue] = [:]) {
    self.status = status
    self.message = message
    self.details = details
  }

  /// A fault in one field, such as `lines[0].quantity`. The problem is worded to follow the name.
  public static func invalid(field: String, _ problem: String) -> ServiceError {
    ServiceError(.invalid, field: field, problem)
  }

  /// A failure of any status that one field is the cause of.
  public init(_ status: Status, field: String, _ problem: String) {
    let stop = problem.hasSuffix(".") || problem.hasSuffix("?") ? "" : "."
    self.init(status, "`\(field)` \(problem)\(stop)", details: ["field": .string(field)])
  }

  public var description: String { "\(status.rawValue): \(message)" }
  public var errorDescription: String? { message }

  package static func timedOut(_ operation: String) -> ServiceError {
    ServiceError(.timeout, "\(operation) did not finish before its deadline.")
  }
}

extension Optional {
  /// The value, or `not-found` for the field that should have named it.
  package func orNotFound(_ field: String, _ problem: @autoclosure () -> String) throws -> Wrapped {
    guard let self else { throw ServiceError(.notFound, field: field, problem()) }
    return self
  }
}
