import Foundation
import GearbusServiceHost

/// Backups in a folder, one for each period, of which the oldest are deleted.
struct BackupSchedule {
  private static let retry = Duration.minutes(5)

  private let folder: String
  private let period: Duration
  private let kept: Int
  private let context: CommandContext
  private var notBefore = Timestamp.placeholder

  init(folder: String, period: Duration, kept: Int, in context: CommandContext) throws {
    self.folder = folder
    self.period = period
    self.kept = kept
    self.context = context
    try Files.makeDirectory(folder)
  }

  /// Oldest first. Their names have their times, in UTC.
  private func backups() -> [(path: String, at: Timestamp)] {
    ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).sorted().compactMap {
      name in
      name.wholeMatch(of: /gearbus-(\d{4}-\d\d-\d\dT\d\d)(\d\d)(\d\d)Z\.tar\.gz/)
        .flatMap { try? Timestamp(parsing: "\($0.1):\($0.2):\($0.3)Z") }.map {
          ("\(folder)/\(name)", $0)
        }
    }
  }

  /// Runs until the process is asked to stop.
  mutating func run(backUp: (String) throws -> Void) async throws {
    let stop = StopSignal()
    while stop.latch.value == nil {
      try runIfDue(backUp: backUp)
      try await Task.sleep(for: .milliseconds(500))
    }
  }

  /// It goes by the files, so a restart neither skips a backup nor makes another. Old ones are deleted
  /// only after a new one is whole.
  mutating func runIfDue(backUp: (String) throws -> Void) throws {
    let now = context.now()
    // One from the future was made under a wrong clock, and says nothing about when the next is due.
    let latest = backups().last { $0.at <= now }
    guard now >= notBefore, latest.map({ $0.at + period <= now }) ?? true else { return }
    let path = "\(folder)/gearbus-\(now.description.prefix(19).filter { $0 != ":" })Z.tar.gz"
    do {
      try backUp(path)
      for old in backups().filter({ $0.path != path }).dropLast(kept - 1) { unlink(old.path) }
    } catch let error as ServiceError {
      context.terminal.warn("gear: The backup failed, and will be tried again. \(error.message)")
      notBefore = context.now() + min(period, Self.retry)
    }
  }
}
