import Foundation
import GearbusServiceHost

/// Backups in a folder, one for each period, of which the oldest go.
struct BackupSchedule {
  private static let retry = Duration.minutes(5)

  let folder: String
  let period: Duration
  let kept: Int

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

  /// It goes by the files, so a restart neither skips a backup nor makes another. Old ones are deleted
  /// only after a new one is whole.
  func run(backUp: (String) throws -> Void) async throws {
    try Files.makeDirectory(folder)
    let stop = StopSignal()
    var notBefore = Timestamp.placeholder
    while stop.latch.value == nil {
      let now = Timestamp.now
      // One from the future was made under a wrong clock, and says nothing about when the next is due.
      if now >= notBefore,
        backups().last(where: { $0.at <= now }).map({ $0.at + period <= now }) ?? true
      {
        let path = "\(folder)/gearbus-\(now.description.prefix(19).filter { $0 != ":" })Z.tar.gz"
        do {
          try backUp(path)
          for old in backups().filter({ $0.path != path }).dropLast(kept - 1) { unlink(old.path) }
        } catch let error as ServiceError {
          Terminal.warn("gear: The backup failed, and will be tried again. \(error.message)")
          notBefore = .now + min(period, Self.retry)
        }
      }
      try await Task.sleep(for: .milliseconds(500))
    }
  }
}
