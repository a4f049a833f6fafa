import Foundation
import GearbusServiceHost

/// Another program, run to its end.
enum Program {
  /// Gives what it wrote, unless that goes to `output`. A failure has the first line of its complaint.
  @discardableResult
  static func run(
    _ words: [String], settings: [String: String]? = nil, input: FileHandle = .nullDevice,
    output: FileHandle? = nil,
    failure: (String) -> ServiceError
  ) throws -> [UInt8] {
    let process = Process()
    let written = Pipe()
    let errors = Pipe()
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments = words
    process.environment = settings ?? ProcessInfo.processInfo.environment
    process.standardInput = input
    process.standardOutput = output.map { $0 as Any } ?? written
    process.standardError = errors
    try process.run()
    let bytes = try output == nil ? written.fileHandleForReading.readToEnd() : nil
    let complaint = String(
      decoding: try errors.fileHandleForReading.readToEnd() ?? Data(), as: UTF8.self)
    process.waitUntilExit()
    guard process.terminationStatus == 0 else {
      throw failure(
        complaint.split(separator: "\n").first.map { String($0.prefix(500)) }
          ?? "\(words[0]) was stopped")
    }
    return Array(bytes ?? Data())
  }
}
