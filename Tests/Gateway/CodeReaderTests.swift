import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

@Suite struct CodeReaderTests {
  /// Grey pixels of modules that are `#` where dark, inside a light margin.
  private func picture(_ rows: [String]) -> (pixels: Data, width: Int) {
    let scale = 3
    let margin = String(repeating: " ", count: 10)
    let blank = Array(repeating: String(repeating: " ", count: rows[0].count), count: 4)
    var pixels = Data()
    for row in blank + rows + blank {
      let line = (margin + row + margin).utf8.flatMap {
        repeatElement($0 == 35 ? 0 : 255 as UInt8, count: scale)
      }
      for _ in 0..<scale { pixels += line }
    }
    return (pixels, (rows[0].count + 20) * scale)
  }

  /// The UPC-A code 012345678905.
  private let barcode = Array(
    repeating: [
      "# #", "   ## #", "  ##  #", "  #  ##", " #### #", " #   ##", " ##   #", " # # ", "# #    ",
      "#   #  ", "#  #   ", "### #  ", "###  # ", "#  ### ", "# #",
    ].joined(), count: 10)

  @Test func aQRCodeIsReadAsUTF8() throws {
    let code = picture([
      "#######  # ## #######",
      "#     # ## #  #     #",
      "# ### # ##  # # ### #",
      "# ### #  # #  # ### #",
      "# ### # #   # # ### #",
      "#     # #  ## #     #",
      "####### # # # #######",
      "        #####        ",
      "## #  ## ##   ### ## ",
      "# ###    ##  # ### ##",
      "#  ## ### # ###  ## #",
      "       ##### ##  #   ",
      " #  # #   # ##  #   #",
      "        #### # #  #  ",
      "####### ##   #### ## ",
      "#     #    ### ## #  ",
      "# ### #  # # ##   ## ",
      "# ### # ####    #  ##",
      "# ### #  ## #  ###  #",
      "#     # ##   ## ###  ",
      "####### # ###    # # ",
    ])
    #expect(try CodeReader.codes(in: [code.pixels], width: code.width) == ["Caméra 7"])
  }

  @Test func aBlankPictureHasNoCodes() throws {
    #expect(try CodeReader.codes(in: [Data(count: 400)], width: 20) == [])
  }

  @Test(arguments: [[], [0], [30], [20, 20], [20 * 2049]])
  func anythingButOneAttachmentOfWholeRowsIsRefused(sizes: [Int]) async {
    #expect(
      await failure { try CodeReader.codes(in: sizes.map(Data.init(count:)), width: 20) }?.status
        == .invalid)
  }

  @Test func theDeskGetsABarcodesTwelveDigits() async throws {
    let port = try ReservedPort()
    let bus = InProcessBus()
    try await bus.start(.gateway, environment: .init(settings: ["GEAR_HTTP": port.address]))
    let code = picture(barcode)
    func read(as role: Role) async throws -> [String] {
      try await bus.client(as: role).send(
        ReadCodes(width: code.width), attachments: [code.pixels], options: .init(timeout: ampleTime)
      ).reply.codes
    }
    #expect(try await read(as: .desk) == ["012345678905"])
    #expect(await failure { try await read(as: .member) }?.status == .forbidden)
    await bus.stop()
    withExtendedLifetime(port) {}
  }
}
