import Foundation
import GearbusCLI
import GearbusTestSupport
import Testing

@Suite(.serialized) struct MainJobTests {
  private struct Input: Sendable {
    var inventory: String
    var units: Int
    var model: String
    var tags: [String]
    var drawings: String
    /// What a refusal says of those who have the gear.
    var holders: String
  }

  @Test func aCameraIsLentInTheSampleRoom() async throws {
    let samples = Project.root + "/Examples/demo/"
    try await lend(
      Input(
        inventory: samples + "gear.csv", units: 16, model: "Cinema camera",
        tags: ["CAM-001", "CAM-003"], drawings: samples + "signature.json",
        holders: "Booking 1 (Sample Student A) has 2 from 2031-03-08 10:00 to 2031-03-11 10:00"))
  }

  @Test(.enabled(if: Project.hasPublicData)) func aLaptopIsLentFromASnipeITFile() async throws {
    try await lend(
      Input(
        inventory: Project.publicData("inventory/snipe-it-assets.csv"), units: 22,
        model: "Macbook Pro 13\"",
        tags: ["ICC-2065556", "YVN-3440973"], drawings: Project.publicData("ink/drawings.jsonl"),
        // The file's fifteen open loans and the new booking, of which five are named.
        holders: "So do 11 more."))
  }

  private func lend(_ input: Input) async throws {
    try await withSite { site in
      var room = try await site.up()
      #expect(
        try await site.json("status").array?.map {
          "\($0["service"]?.string ?? "") \($0["state"]?.string ?? "")"
        } == coreServices.sorted().map { "\($0) up" })

      #expect(try await site.json("import", input.inventory)["errors"] == [])
      #expect(try await site.json("unit", "list").array?.count == input.units)

      for name in ["Sample Student A", "Sample Student B"] {
        try await site.json("person", "add", name)
      }
      let booking = try await site.json(
        "book", "Student A", "2x " + input.model, "--from", "2031-03-08T10:00", "--to", "+3d")
      guard
        case .integer(let free)? = try await site.json(
          "available", input.model, "--from", "2031-03-09T10:00", "--to", "+1h"
        ).array?.first?["free"]
      else {
        throw ServiceError(.internal, "No availability.")
      }
      let clash = try await site.gear(
        "book", "Student B", "\(free + 1)x " + input.model, "--from", "2031-03-09T10:00", "--to",
        "+1h")
      #expect(clash.status == 7 && clash.output.isEmpty)
      #expect(clash.errors.contains(input.holders))
      guard case .integer(let number)? = booking["number"] else {
        throw ServiceError(.internal, "No booking number.")
      }

      #expect(
        try await site.json(
          "checkout", "\(number)", input.tags[0], input.tags[1], "--signature", input.drawings,
          "--line",
          "1")["status"] == "out")

      let path = site.folder.path + "/agreement.pdf"
      let agreement = try await site.json("agreement", "\(number)", "--output", path)
      let pdf = try await ReadPDF(Files.read(path))
      for text in [
        "Sample Student A", "2031-03-08 10:00", "2031-03-11 10:00", input.model, "Quantity",
        "I have received",
      ] + input.tags { #expect(pdf.text.contains(text)) }
      #expect(pdf.hasVectorInk)

      #expect(
        try await site.json("checkin", input.tags[0], input.tags[1])["bookings"]?.array?.first?[
          "status"]
          == "returned")
      let bookings = try await site.json("booking", "list")
      let units = try await site.gear("export", "units").output
      try await site.stop(room)
      #expect(try await site.gear("status").status == 10)

      room = try await site.up()
      #expect(try await site.json("booking", "list") == bookings)
      #expect(try await site.gear("export", "units").output == units)
      #expect(
        try await site.json("import", "-", input: units)["unchanged"]
          == .integer(Int64(input.units)))
      #expect(
        try await site.json(
          "call", "sharing.agreement", #"{"booking": "\#(booking["id"]?.string ?? "")"}"#,
          "--output", path + "2") == agreement)
      #expect(try Files.read(path + "2") == Files.read(path))
      try await site.stop(room, with: SIGINT)
    }
  }

  @Test func theDemoRunsToItsEnd() async throws {
    try await withSite { site in
      let demo = try await execute(
        [
          Project.root + "/Examples/demo/run", "--data", site.data, "--once", "--port",
          String(site.port),
        ], environment: site.environment)
      #expect(demo.status == 0, "\(demo.errors)")
      #expect(
        try await ReadPDF(Files.read(site.data + "/agreement.pdf")).text.contains("340.50 USD"))
    }
  }

  @Test(arguments: ["lend", "bad_input", "health"]) func aClientThatSharesNoCodeCan(
    scenario: String
  ) async throws {
    try await withSite { site in
      let room = try await site.up()
      try await site.python(scenario)
      try await site.stop(room)
      #expect(!site.log("up").contains("Restarting"))
    }
  }

  @Test func aSecondRoomTakesNeitherTheFolderNorThePortsOfTheFirst() async throws {
    try await withSite { site in
      let room = try await site.up()
      let locked = try await site.gear("up", "--data", site.data)
      #expect(locked.status == 7 && locked.output.isEmpty && locked.errors.hasPrefix("gear: "))
      let busy = try await site.gear("up", "--data", site.data + "2", "--port", String(site.port))
      #expect(busy.status == 10 && busy.errors.contains("Address already in use"))
      #expect(try await site.gear("call", "registry.deregister", #"{"id": "x"}"#).status == 5)
      let unknown = try await site.gear("call", "inventroy.ping")
      #expect(unknown.status == 10 && unknown.errors.contains("Did you mean inventory?"))
      try await site.stop(room)
    }
  }

  @Test func picturesAreDrawnAndSignedWithoutARoom() async throws {
    try await withSite { site in
      let environment = site.environment.filter { $0.key != "GEAR_CONFIG" }
      let ink = Project.root + "/Examples/demo/signature.json"
      let page = site.folder.path + "/page.pdf"
      try #require(
        await execute(["gear", "smooth", ink, "--output", page], environment: environment).status
          == 0)
      let signed = try await execute(
        ["gear", "sign", page, "--signature", ink], environment: environment)
      #expect(signed.output == "Saved \(site.folder.path)/page-signed.pdf.\n")
      #expect(try await ReadPDF(Files.read(site.folder.path + "/page-signed.pdf")).hasVectorInk)
      let off = try await execute(
        ["gear", "sign", page, "--signature", ink, "--x", "9000"], environment: environment)
      #expect(off.status == 3 && off.errors.contains("off the page"))
    }
  }
}
