import Foundation
import GearbusBusClient

/// A service's log: one JSON object a line, with the trace id of the call being served.
public struct Log: Sendable {
  public enum Level: String, CaseIterable, Sendable {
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

  public func debug(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.debug, message, fields)
  }
  public func info(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.info, message, fields)
  }
  public func warning(_ message: String, _ fields: [String: JSONValue] = [:]) {
    write(.warning, message, fields)
  }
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
