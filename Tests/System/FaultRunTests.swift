import GearbusTestSupport
import Testing

/// Short runs of what scripts/test-faults does at length, with limits and the waiting list.
@Suite struct FaultRunTests {
  private func run(_ options: String...) async throws {
    try await withSite { site in
      let script = Project.root + "/Tests/Faults/run.py"

      let outcome = try await execute(
        [Project.python, "-B", script, "--clients", "8"] + options,
        environment: site.scriptEnvironment)
      #expect(outcome.status == 0, "\(outcome.output) \(outcome.errors)")
    }
  }

  @Test func nothingIsLostOrDoubledOnSQLite() async throws {
    try await run("sqlite", "--faults", "12", "--operations", "500")
  }

  @Test(.enabled(if: TestStorage.postgres != nil)) func nothingIsLostOrDoubledOnPostgreSQL()
    async throws
  {
    try await run("postgres", "--faults", "12", "--operations", "500")
  }

  @Test func aFaultThatIsPlantedInTheDatabaseIsFound() async throws {
    try await run("sqlite", "--plant", "--faults", "4", "--operations", "600")
  }
}
