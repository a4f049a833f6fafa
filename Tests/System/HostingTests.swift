import GearbusTestSupport
import Testing

@Suite struct HostingTests {
  @Test(arguments: ["locked", "doctor", "schedule"]) func theOperator(scenario: String) async throws
  {
    try await withSite { try await $0.python(scenario, in: "hosting") }
  }

  @Test(
    .enabled("It needs a mount namespace.") {
      try await execute(["unshare", "--map-root-user", "--mount", "true"]).status == 0
    })
  func aFullDiskIsNamedAndDoesNoDamage() async throws {
    try await withSite { try await $0.python("full_disk", in: "hosting") }
  }

  @Test(.enabled(if: TestStorage.postgres != nil)) func aRoomMovesToPostgreSQL() async throws {
    try await withSite { try await $0.python("move", in: "hosting") }
  }

  @Test(arguments: ["interfaces", "stored_data", "offline_queue"]) func everyReleaseIsStillServed(
    scenario: String
  )
    async throws
  {
    try await withSite { try await $0.python(scenario, in: "compatibility") }
  }
}
