import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusCLI

@Suite struct BackupScheduleTests {
  private let shell: Shell

  init() throws { shell = try Shell() }

  private func schedule(in context: CommandContext) throws -> BackupSchedule {
    try BackupSchedule(folder: shell.expand("~/backups"), period: .hours(6), kept: 2, in: context)
  }

  private func save(_ path: String) throws { try Files.write([], to: path) }

  @Test func oneIsMadeEachPeriodAcrossRestartsAndTheOldestAreDeleted() async throws {
    try shell.write("backups/notes.txt", "")
    try await shell.invoke("status") { invocation in
      for _ in 0...13 {
        var restarted = try schedule(in: invocation.context)
        try restarted.runIfDue(backUp: save)
        shell.clock.advance(by: .hours(1))
      }
    }
    #expect(
      try shell.files(in: "backups") == [
        "gearbus-2031-03-01T180000Z.tar.gz", "gearbus-2031-03-02T000000Z.tar.gz", "notes.txt",
      ])
  }

  @Test func aFailureDeletesNothingAndIsTriedAgainAfterFiveMinutes() async throws {
    let old = ["gearbus-2031-02-01T000000Z.tar.gz", "gearbus-2040-01-01T000000Z.tar.gz"]
    for name in old { try shell.write("backups/" + name, "") }
    let outcome = try await shell.invoke("status") { invocation in
      var schedule = try schedule(in: invocation.context)
      try schedule.runIfDue { _ in throw ServiceError(.unavailable, "The disk is full.") }
      shell.clock.advance(by: .minutes(4))
      try schedule.runIfDue(backUp: save)
      #expect(try shell.files(in: "backups") == old)
      shell.clock.advance(by: .minutes(1))
      try schedule.runIfDue(backUp: save)
    }
    #expect(
      outcome.errors == "gear: The backup failed, and will be tried again. The disk is full.\n")
    #expect(try shell.files(in: "backups").contains("gearbus-2031-03-01T120500Z.tar.gz"))
  }
}
