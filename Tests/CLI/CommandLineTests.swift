import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusCLI

private func parse(_ line: String) throws -> (name: String, arguments: CommandLineParser.Arguments)?
{
  let words = line.shellWords.prefix { $0 != ">" }
  guard
    case .run(let command, let arguments) = try CommandLineParser(commands: Gear.commands).parse(
      Array(words))
  else { return nil }
  return (command.name, arguments)
}

@Suite struct CommandLineTests {
  @Test(arguments: Gear.commands.map(\.name)) func everyCommandsExampleIsAValidLineForIt(
    name: String
  ) throws {
    let command = try #require(Gear.commands.first { $0.name == name })
    #expect(try parse(String(command.example.dropFirst(5)))?.name == name)
    #expect(Help.page(of: command).contains(command.example))
    #expect(Help.overview(of: [("All", Gear.commands)], group: nil).contains("  \(name)  "))
  }

  @Test(arguments: [
    ("stauts", "Did you mean status?"), ("booking lsit", "Did you mean booking list?"),
    ("units", "Did you mean unit list?"),
    ("import a.csv --dryrun", "Did you mean --dry-run?"), ("import", "needs FILE"),
    ("import a.csv --date-order", "needs a value"),
    ("login admin --password x", "never from an argument"), ("up --port 1 --port 2", "given twice"),
  ])
  func aMistakeIsExplained(line: String, advice: String) {
    #expect(#expect(throws: UsageError.self) { try parse(line) }?.message.contains(advice) == true)
  }

  @Test func aPasswordGivenAsAnArgumentIsNotEchoed() {
    #expect(
      #expect(throws: UsageError.self) { try parse("login admin hunter22") }?.message.contains(
        "hunter22") == false)
  }

  @Test func optionsTakeEitherFormAndTwoDashesEndThem() throws {
    let arguments = try #require(try parse("--json checkin --stock=a --stock b - -- --tag"))
      .arguments
    #expect(
      arguments.options["stock"] == ["a", "b"] && arguments.operands == ["-", "--tag"]
        && arguments.options["json"] == [])
  }

  @Test func everyStatusHasItsOwnExitStatus() {
    #expect(
      Set(Status.allCases.map(ExitStatus.of) + [ExitStatus.usage]).count == Status.allCases.count
        + 1)
  }

  @Test(arguments: [
    ("2x Tripod", 2, "Tripod"), ("12 × XLR cable", 12, "XLR cable"),
    ("4x4 floppy", 1, "4x4 floppy"), ("50 mm lens", 1, "50 mm lens"),
  ])
  func anItemMayStartWithItsQuantity(item: String, quantity: Int, name: String) {
    #expect(Values.quantityAndName(item) == (quantity, name))
  }

  @Test func aSpanOfDaysKeepsTheTimeOfDayAcrossAClockChange() throws {
    let zone = try #require(TimeZone(identifier: "America/New_York"))
    let start = try Timestamp(parsing: "2031-03-08T10:00:00-05:00")
    #expect(
      try Values.time("+3d", named: "--to", after: start, in: zone).moment(in: zone)?.description
        == "2031-03-11T10:00:00-04:00")
  }

  @Test func aNameIsPickedWholeBeforeInPart() async throws {
    let names = ["Tripod", "Tripod bag", "Caméra"]
    func pick(_ text: String) throws -> String {
      try NameMatch.pick("model", text, from: names, names: { [$0, "id"] })
    }
    #expect(try [pick("tripod"), pick("bag"), pick("camera")] == names)
    #expect(await failure { try pick("trip") }?.status == .invalid)
    #expect(await failure { try pick("Tirpod") }?.message.hasSuffix("Did you mean Tripod?") == true)
  }

  @Test func replicasStayWithinTheRoomsTwentyPorts() throws {
    let ports = try PortPlan(firstPort: 7400, counts: ["inventory=12", "registry=2"]).replicas
      .compactMap { Int($0.endpoint.suffix(4)) }
    #expect(ports == Array(7400...7409) + Array(7412...7419))
    #expect(throws: UsageError.self) { try PortPlan(firstPort: 7400, counts: ["inventory=14"]) }
  }

  @Test func exportedTextCannotBecomeAFormula() {
    #expect(
      String(
        decoding: SpreadsheetText.csvLine(
          ["=1+1", "'@a", "a;=b", "13\" lid", "007"].map(SpreadsheetText.guarded)), as: UTF8.self)
        == "'=1+1,''@a,\"a;=b\",\"13\"\" lid\",007\r\n")
  }

  @Test func aTableLinesUpWideTextAndDropsEmptyColumns() {
    let table = Table.render(
      ["示例", "a"], .text("NAME") { $0 }, .text("NONE") { _ in nil },
      .number("BYTES") { $0.utf8.count })
    #expect(table == "NAME  BYTES\n示例      6\na         1")
  }
}
