import Foundation
import GearbusBusClient

/// A service's log: one JSON object a line, with the trace id of the call being served.
public struct Log: Sendable {
  /// How much a line matters. `GEAR_LOG` names the lowest level that is written.
  public enum Level: String, CaseIterable, Sendable {
    /// The levels, from the least important to the most.
    case debug, info, warning, error

    fileprivate var rank: Int {
      switch self {
      case .debug: 0
      case .info: 1
      case .warning: 2
      case .error: 3
      }
    }
  }

  private let instance: String
  private let threshold: Level
  private let output: @Sendable ([UInt8]) -> Void

  init(instance: String, threshold: Level, output: @escaping @Sendable ([UInt8]) -> Void) {
    self.instance = instance
    self.threshold = threshold
    self.output = output
  }

  /// Logs detail for tracking down a fault, which is not written by default.
  public func debug(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.debug, message, fields)
  }
  /// Logs an ordinary event. `fields` become members of the line, so keep secrets out of them.
  public func info(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.info, message, fields)
  }
  /// Logs a problem that the service can carry on after.
  public func warning(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.warning, message, fields)
  }
  /// Logs a failure that somebody should look into.
  public func error(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.error, message, fields)
  }

  func isEnabled(_ level: Level) -> Bool { level.rank >= threshold.rank }

  func write(_ level: Level, _ message: String, _ fields: [String: JSONValue]) {
    guard isEnabled(level) else { return }
    var line = fields
    line["at"] = .string(Timestamp.now.description)
    line["level"] = .string(level.rawValue)
    line["instance"] = .string(instance)
    line["message"] = .string(message)
    line["trace"] = CallScope.current.map { .string($0.trace.id) }
    if let bytes = try? JSON.encode(JSONValue.object(line)) { output(bytes) }
  }
}
