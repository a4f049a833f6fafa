import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusCLI

@Suite struct ToolTests {
  @Test func aCallTakesItsBodyFromAWordAFileOrInput() async throws {
    try await withRoom { _, admin in
      try admin.write("body.json", #"{"name": "Sample B"}"#)
      let first = #"call inventory.createPerson '{"name": "Sample A"}' --idempotency-key one"#
      let reply = try await admin.gear(first, shows: #""name": "Sample A""#)
      #expect(try await admin.gear(first) == reply)
      try await admin.gear("call inventory.createPerson @~/body.json --timeout 20")
      try await admin.gear("call inventory.createPerson -", input: #"{"name": "Sample C"}"#)
      #expect(
        try await admin.column("name", of: "person list") == ["Sample A", "Sample B", "Sample C"])
      try await admin.gear("call inventory.listPeople --header 'token: forged'", status: 4)
      try await admin.gear("call inventory.ping --header token", status: 2, shows: "NAME:VALUE")
      try await admin.gear("call ping", status: 2, shows: "must be SERVICE.OPERATION")
    }
  }

  @Test func aCallSendsAndSavesAttachments() async throws {
    try await withRoom { _, admin in
      try admin.write("gear.csv", "Tag,Model\nC1,Camera\n")
      try await admin.gear(
        "call \(ImportFile.route.name) --attach ~/gear.csv", shows: #""created": 1"#)
      let export = #"call \#(ExportTable.route.name) '{"kind": "units"}'"#
      try await admin.gear(export, shows: "--output FILE saves it.")
      try await admin.gear(export + " --output ~/units.csv", shows: #""fileName""#)
      #expect(try await admin.gear(export + " --output -", shows: "C1,") == admin.read("units.csv"))
      try await admin.gear("call inventory.ping --output ~/none", status: 3, shows: "no attachment")
    }
  }

  @Test func describeListsOperationsAndTheirFields() async throws {
    try await withRoom { room, admin in
      room.register(["auth"])
      try await admin.gear("describe", shows: "OPERATION FOR WHAT IT DOES", "\nauth.login anyone ")
      #expect(try await admin.json("describe auth")["service"] == "auth")
      try await admin.gear(
        "describe inventory.createBooking",
        shows: "inventory.createBooking (write, for ", "\nlines list of object",
        "\nlines[].tags? list of string",
        "Example:\ngear call inventory.createBooking '{")
      try await admin.gear("describe auth.logn", status: 6, shows: "Did you mean auth.login?")
      try await admin.gear("call inventroy.ping", status: 10, shows: "Did you mean inventory?")
    }
  }

  @Test(
    arguments: [
      (Status.internal, 1), (.invalid, 3), (.unauthenticated, 4), (.forbidden, 5), (.notFound, 6),
      (.conflict, 7), (.tooLarge, 8), (.rateLimited, 9), (.unavailable, 10), (.timeout, 11),
    ] as [(Status, Int32)])
  func aFailureGoesToStandardErrorWithItsOwnExitStatus(status: Status, exit: Int32) async throws {
    let stubs = StubServices()
    stubs.stub(Ping.self) { _ in throw ServiceError(status, "No\u{1B}[2J.", details: ["n": 1]) }
    var shell = try Shell()
    shell.transport = { _, _ in stubs }
    try shell.write(".local/share/gearbus/client.json", #"{"registry": ["a"], "registryKey": "k"}"#)
    let plain = try await shell.run("call auth.ping")
    #expect(plain.status == exit && plain.output.isEmpty)
    #expect(plain.errors.hasPrefix("gear: ") && plain.errors.hasSuffix("No\u{FFFD}[2J.\n"))
    let json = try await shell.run("--json call auth.ping").errors
    #expect(
      try JSON.decode(JSONValue.self, from: Array(json.utf8))
        == ["status": .string(status.rawValue), "message": "No\u{1B}[2J.", "details": ["n": 1]])
  }

  @Test func withoutARoomTheWaysToGetOneAreNamed() async throws {
    try await Shell().gear("unit list", status: 10, shows: "No room is configured.", "gear connect")
  }

  @Test func outputThatCannotBeWrittenIsAFailure() async throws {
    let outcome = try await Shell().capture { context in
      var context = context
      context.terminal.output.descriptor = -1
      return await Gear.run(["--version"], in: context)
    }
    #expect(outcome.status == 1)
    #expect(outcome.errors == "gear: cannot write the output: Bad file descriptor.\n")
  }

  @Test func helpIsGivenForAllCommandsAGroupOrOne() async throws {
    let shell = try Shell()
    try await shell.gear("--version", prints: "gear \(gearbusVersion)")
    try await shell.gear("", shows: "Running a room:\nup Run a room's", "0 ok, 1 internal, 2 usage")
    let group = try await shell.gear("help key", shows: "You:\nkey add Make an API key")
    #expect(!group.contains("login"))
    try await shell.gear(
      "key", status: 2, shows: "The key commands are: key add, key list, key revoke.")
    try await shell.gear(
      "model add -h",
      shows: "Usage: gear model add NAME [OPTION...]\n", "\n--manufacturer NAME who makes it\n",
      "with this tag (repeatable)\n")
  }

  @Test(arguments: [
    ("bash", "'key') echo 'add list revoke' ;;", "complete -o default -F _gear gear"),
    ("zsh", "'key add') echo '--scope --until --json --help' ;;", "#compdef gear"),
    ("fish", #"'^key\$'"#, "-a '--scope --until --json --help'"),
  ])
  func completionsOfferWordsAndFlags(shell: String, first: String, second: String) async throws {
    try await Shell().gear("completions \(shell)", shows: first, second)
  }
}
