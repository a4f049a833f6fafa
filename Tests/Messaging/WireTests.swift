import Foundation
import GearbusMessaging
import GearbusTestSupport
import Testing

@Suite struct WireTests {
  @Test func aHeaderIsReadWhateverItsLineEndsCaseAndExtraLines() {
    let frame = HeaderFrame(
      parsing: Array(
        "GEAR/1 a.b\r\nID: 7\r\nno colon\r\nToken:  x:y \r\ntimeout-ms: 5000\r\nx-new: 1\r\n".utf8))
    #expect(frame.fault == nil)
    #expect(
      (frame.subject, frame.id, frame.timeoutMilliseconds, frame.headers.token) == (
        "a.b", "7", 5000, "x:y"
      ))
  }

  @Test func aHeaderIsWrittenAsTheProtocolSays() {
    let frame = HeaderFrame(
      subject: "a.b", id: "7", timeoutMilliseconds: 50, headers: ["Token": "t"])
    #expect(
      String(decoding: frame.encoded, as: UTF8.self)
        == "GEAR/1 a.b\nid: 7\ntimeout-ms: 50\ntoken: t")
  }

  @Test(arguments: [
    "\nid: 9", "GEAR/2 a.b\nid: 9", "GEAR/1 \nid: 9", "GEAR/1 a.b\ntimeout-ms: -1\nid: 9",
    "GEAR/1 a.b\ntimeout-ms: soon\nid: 9",
  ])
  func aBrokenHeaderIsInvalidAndKeepsItsID(text: String) {
    let frame = HeaderFrame(parsing: Array(text.utf8))
    #expect(frame.fault?.status == .invalid)
    #expect(frame.id == "9")
  }

  @Test func aValueCannotAddHeaderLines() async {
    let message = RequestMessage(
      operation: "a.b", headers: ["token": "x\ncaller-address: y"], body: [])
    #expect(await failure { try message.checkSendable() }?.status == .invalid)
  }

  @Test func aTraceKeepsItsIDAndGetsANewSpan() throws {
    let parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
    let trace = try #require(Trace(traceParent: parent))
    #expect(trace.id == "0af7651916cd43dd8448eb211c80319c" && trace.isSampled)
    #expect(trace.traceParent != parent && trace.traceParent.hasPrefix(parent.prefix(36)))
    #expect(
      Trace(traceParent: "00-\(String(repeating: "0", count: 32))-b7ad6b7169203331-01") == nil)
    #expect(Trace(traceParent: "nonsense") == nil)
  }

  @Test func daysAgreeWithFoundationsCalendar() throws {
    var random = SeededGenerator(seed: 6)
    for _ in 0..<500 {
      let seconds = Int64.random(in: -5_000_000_000...200_000_000_000, using: &random)
      let stamp = Timestamp(millisecondsSince1970: seconds * 1000)
      #expect(stamp.description == Date(timeIntervalSince1970: Double(seconds)).formatted(.iso8601))
      #expect(try Timestamp(parsing: stamp.description) == stamp)
    }
  }

  @Test(arguments: [
    "2031-02-29T10:00:00Z", "2031-03-08T24:00:00Z", "2031-03-08T10:00:00", "2031-03-08",
    "2031-03-08T10:00:00+25:00", "0000-01-01T00:00:00Z",
  ])
  func anImpossibleTimeIsRefused(text: String) { #expect((try? Timestamp(parsing: text)) == nil) }

  @Test(arguments: [("9999-12-31T23:59:59Z", 11), ("0001-01-01T00:00:00Z", -5)])
  func aTimeAtTheEdgeOfTheCalendarCanBeReadBackFromAnyZone(text: String, hours: Int) throws {
    let zone = try #require(TimeZone(secondsFromGMT: hours * 3600))
    #expect(try Timestamp(parsing: text).in(zone).description == text)
  }

  @Test func anOffsetChangesOnlyHowATimeIsWritten() throws {
    let east = try Timestamp(parsing: "2031-03-08T00:30:00.25+05:30")
    #expect(east == (try Timestamp(parsing: "2031-03-07T19:00:00.250Z")))
    #expect(east.description == "2031-03-08T00:30:00.250+05:30")
  }

  @Test func spellingFindsSlipsAndNothingElse() {
    #expect(Spelling.nearest(to: "stauts", among: ["status", "smooth"]) == "status")
    #expect(Spelling.nearest(to: "banana", among: ["status", "smooth"]) == nil)
  }
}
