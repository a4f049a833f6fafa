import GearbusServiceHost
import Testing

@testable import GearbusCLI

@Suite struct DoctorTests {
  @Test(arguments: [([0.0, 4], "ok"), ([-7], "warning"), ([40, -30], "failed")])
  func clocksAreJudgedByTheirSpread(offsets: [Double], result: String) {
    #expect(Doctor.clocks(offsets.map { ("one", $0) }).map(\.result.rawValue) == [result])
  }

  @Test(arguments: [(5000, "ok"), (3000, "warning"), (40, "failed")])
  func aDiskNeedsRoomForAnotherCopy(megabytes: Int64, result: String) {
    let report = CheckStorage.Reply(
      place: "x", problems: [], bytes: 2_000_000_000, freeBytes: megabytes * 1_000_000)
    #expect(Doctor.storage(of: "inventory", report).map(\.result.rawValue) == ["ok", result])
  }
}
