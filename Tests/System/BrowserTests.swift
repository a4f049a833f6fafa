import Testing

/// The web desk, in Chromium.
@Suite struct BrowserTests {
  @Test(arguments: [
    "first_day", "two_desks", "timeline", "camera", "offline", "insecure", "borrower", "prices",
  ])
  func theCounter(scenario: String) async throws {
    try await withSite { try await $0.python(scenario, in: "desk") }
  }

  @Test(arguments: ["pages", "forms", "types"]) func thePages(scenario: String) async throws {
    try await withSite { try await $0.python(scenario, in: "pages") }
  }
}
