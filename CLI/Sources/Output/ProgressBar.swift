import Foundation
import GearbusServiceHost

/// A line on standard error that is written over, where that is a terminal.
enum ProgressBar {
  private static let width = 30

  static var isShown: Bool { isatty(STDERR_FILENO) == 1 }

  static func show(_ label: String, done: Int, of total: Int?) {
    draw(line(label, done: done, of: total))
  }
  static func clear() { draw("") }

  static func line(_ label: String, done: Int, of total: Int?) -> String {
    guard let total, total > 0 else { return label + "…" }
    let filled = min(width, done * width / total)
    return
      "\(label) [\(String(repeating: "#", count: filled))\(String(repeating: "-", count: width - filled))] \(min(100, done * 100 / total))%"
  }

  private static func draw(_ line: String) {
    if isShown { Files.write(Array("\r\u{1B}[K\(line)".utf8), descriptor: STDERR_FILENO) }
  }
}
