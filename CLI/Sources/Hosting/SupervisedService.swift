import Foundation
import GearbusServiceHost

/// One place in a room, and the process that fills it.
final class SupervisedService {
  /// A longer log becomes NAME.log.1, in place of the one before.
  private static let logBytes = 16 << 20

  let place: PortPlan.Place
  private let executable: String
  private let environment: [String: String]
  private let logFile: String
  private var process: ChildProcess?
  private var started = MonotonicTime.longAgo
  private var pause = Duration.zero
  private var restartDue: MonotonicTime?

  init(
    _ place: PortPlan.Place, executable: String, environment: [String: String], logFolder: String
  ) {
    self.place = place
    self.executable = executable
    self.environment = environment
    logFile = "\(logFolder)/\(place.service)\(place.replica > 1 ? "-\(place.replica)" : "").log"
  }

  var isRunning: Bool { process != nil && process?.ending == nil }

  /// How the process ended, with its last words. Nil while it runs.
  var obituary: String? {
    guard let ending = process?.ending else { return nil }
    let line = (try? Files.read(logFile, limit: 4 * Self.logBytes))?.suffix(4096).split(
      separator: 10
    ).last
    let entry = line.flatMap { try? JSON.decode(JSONValue.self, from: Array($0)) }
    let cause = entry?["level"] == "error" ? entry?["message"]?.string : nil
    return "\(place.service) ended with \(ending). " + (cause ?? "See \(logFile).")
  }

  func start() throws {
    started = .now
    restartDue = nil
    process = try ChildProcess(executable: executable, environment: environment, logFile: logFile)
  }

  func send(_ signal: Int32) { process?.send(signal) }

  /// Restarts a process that has ended: at once the first time, and more slowly if it keeps dying.
  func tend() {
    let now = MonotonicTime.now
    if restartDue == nil, let obituary {
      pause =
        now - started > .seconds(3) || pause == .zero
        ? .milliseconds(50) : min(pause * 2, .seconds(5))
      restartDue = now + pause
      Terminal.warn("\(obituary) Restarting it.")
    }
    if let restartDue, now >= restartDue {
      do { try start() } catch { Terminal.warn(error.localizedDescription) }
    }
    var log = stat()
    guard stat(logFile, &log) == 0, log.st_size > Self.logBytes else { return }
    // The process keeps its descriptor, so the file is copied and emptied, not renamed.
    unlink(logFile + ".1")
    try? FileManager.default.copyItem(atPath: logFile, toPath: logFile + ".1")
    _ = truncate(logFile, 0)
  }
}
