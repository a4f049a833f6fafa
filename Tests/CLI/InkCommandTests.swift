import GearbusServiceHost
import GearbusSmoothing
import GearbusTestSupport
import Testing

@Suite struct InkCommandTests {
  private let line = #"{"strokes": [[[0, 0], [5, 0], [10, 0]]]}"#

  @Test func withoutARoomEachLineIsSmoothedUntilABadOne() async throws {
    let outcome = try await Shell().run(
      "smooth", input: "{\"strokes\": [[[1, 2]]]}\r\n\r\n{\"strokes\": [[[1]]]}\r\n")
    #expect(outcome.output == "{\"paths\":[\"M1 2 L1 2\"]}\n")
    #expect(
      outcome.status == 3 && outcome.errors.contains("standard input, line 3: `strokes[0][0]`"))
  }

  @Test func theFormatFollowsTheOutputsName() async throws {
    let shell = try Shell()
    try await shell.gear("smooth ~/ink.json --color '#ff0000' --width 80 --trim --output ~/ink.SVG")
    let picture = try shell.read("ink.SVG")
    #expect(["<svg", "#ff0000", #"width="80""#].allSatisfy(picture.contains))
    try await shell.gear("smooth ~/ink.json --trim", status: 2, shows: "--trim is for a picture.")
    try await shell.atTerminal().gear(
      "smooth ~/ink.json --format png", status: 2, shows: "not for the terminal")
  }

  @Test func oneDrawingOfAFileIsChosenByItsLine() async throws {
    let shell = try Shell()
    let file = Shell.signature + "\n" + line + "\n"
    let outcome = try await shell.run("simplify --line 2", input: file)
    #expect(try outcome.json["strokes"] == [[[0, 0], [10, 0]]])
    try await shell.gear("simplify --line 3", input: file, status: 3, shows: "no drawing on line 3")
    try await shell.gear("smooth --format pdf", input: file, status: 3, shows: "has 2 drawings")
  }

  @Test func inARoomItsServiceDrawsAndSigns() async throws {
    try await withRoom(.smoothing) { room, admin in
      try await admin.gear("smooth ~/ink.json --output ~/page.pdf")
      try await admin.gear(
        "sign ~/page.pdf --signature ~/ink.json", prints: "Saved ~/page-signed.pdf.")
      let signed = try admin.read("page-signed.pdf")
      #expect(try signed.hasPrefix("%PDF") && signed != admin.read("page.pdf"))
      try await admin.gear(
        "sign ~/page.pdf --signature ~/ink.json --x 9000", status: 3, shows: "off the page")

      await room.bus.stop("smoothing")
      try await admin.gear("smooth", input: line, status: 10)
      try await room.shell().gear("smooth", input: line, shows: #"{"paths":["M0 0 "#)
    }
  }
}
