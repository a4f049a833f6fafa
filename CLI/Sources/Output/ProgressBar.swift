import GearbusServiceHost

/// A line on standard error that is written over, where that is a terminal.
struct ProgressBar {
  private static let width = 30

  private let stream: Terminal.Stream

  init(_ terminal: Terminal) { stream = terminal.errors }

  var isShown: Bool { stream.isTerminal }

  func show(_ label: String, done: Int, of total: Int?) {
    guard let total, total > 0 else { return draw(label + "…") }
    let filled = min(Self.width, done * Self.width / total)
    let bar =
      String(repeating: "#", count: filled) + String(repeating: "-", count: Self.width - filled)
    draw("\(label) [\(bar)] \(min(100, done * 100 / total))%")
  }

  func showUpload(_ progress: TransferProgress) {
    show("Uploading", done: Int(progress.completedBytes), of: Int(progress.totalBytes))
  }

  func clear() { draw("") }

  private func draw(_ line: String) {
    if isShown { Files.write(Array("\r\u{1B}[K\(line)".utf8), descriptor: stream.descriptor) }
  }
}
