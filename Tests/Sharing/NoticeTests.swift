import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusSharing

@Suite struct NoticeTests {
  private static let start = Timestamp(millisecondsSince1970: 1_930_000_000_000)
  private var notice = NoticeRecord()
  private var booking = Booking(
    id: "b", room: "r", number: 1, person: "p", personName: "P", status: .requested, from: start,
    to: start + .days(3), lines: [], chargedDays: 3, currency: .dollar,
    total: 0, version: 1)

  /// The mails at this hour, and the hour of the next look.
  private mutating func look(at hour: Int, _ status: Booking.State? = nil) -> String {
    booking.status = status ?? booking.status
    let (mails, next) = notice.update(
      for: booking, grace: .hours(1), dueSoon: .hours(24), now: Self.start + .hours(hour))
    return
      (mails.map(\.name)
      + (next.map {
        ["\(($0.millisecondsSince1970 - Self.start.millisecondsSince1970) / 3_600_000)"]
      } ?? [])).joined(separator: " ")
  }

  @Test mutating func eachThingIsSaidOnce() {
    #expect(
      [look(at: -9), look(at: -8, .confirmed), look(at: -7), look(at: 0, .out)] == [
        "", "confirmation", "", "48",
      ])
    #expect(
      [look(at: 48), look(at: 49), look(at: 73), look(at: 74), look(at: 75, .returned)] == [
        "due-soon 73", "73", "overdue 145", "145", "",
      ])
  }

  @Test mutating func anExtensionIsConfirmedAndMovesTheReminders() {
    #expect([look(at: 0, .out), look(at: 73)] == ["48", "overdue 145"])
    booking.to = Self.start + .days(6)
    #expect([look(at: 80), look(at: 120)] == ["confirmation 120", "due-soon 145"])
  }

  @Test mutating func afterAnOutageOnlyTheLatestReminderGoes() {
    #expect([look(at: 0, .out), look(at: 1000), look(at: 2000)] == ["48", "overdue", ""])
  }

  @Test mutating func aShortLoanIsNotDueSoonAsItLeaves() { #expect(look(at: 60, .out) == "73") }

  @Test mutating func anImportSendsNothingEvenForWhatIsOverdue() {
    booking.importedAt = Self.start + .hours(-5)
    #expect(look(at: -5, .confirmed) == "")
    booking.importedAt = Self.start + .hours(80)
    #expect(look(at: 80, .out) == "145")
  }

  @Test mutating func onlyWhatWasPromisedIsCalledOff() {
    #expect(
      [look(at: -9, .confirmed), look(at: -8, .cancelled), look(at: -7)] == [
        "confirmation", "cancellation", "",
      ])
  }
}
