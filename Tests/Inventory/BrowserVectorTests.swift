import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

/// Holds Web/Sources/desk/rules to the inventory.
@Suite struct BrowserVectorTests {
  /// `GEAR_TEST_VECTOR_SEEDS` asks for a longer run.
  private static let lastSeed =
    ProcessInfo.processInfo.environment["GEAR_TEST_VECTOR_SEEDS"].flatMap { UInt64($0) } ?? 12

  @Test func theBrowserWorksOutTheBookingThatTheInventoryGives() async throws {
    var vectors: [DeskVector] = []
    for seed in 1...Self.lastSeed {
      let loans = try await RandomLoans(seed: seed)
      do {
        for _ in 0..<8 { try await loans.recordLoan() }
      } catch {
        Issue.record(error, "seed \(seed)")
      }
      vectors += loans.vectors
    }
    let outcome = try await execute(
      ["node", Project.root + "/Web/Tests/check-vectors.js"],
      input: String(decoding: try JSON.encode(vectors, writesNulls: true), as: UTF8.self))
    #expect(outcome.output == "\(vectors.count) vectors agree.\n", "\(outcome.errors)")
  }
}
