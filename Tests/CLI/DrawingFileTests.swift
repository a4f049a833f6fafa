import Foundation
import GearbusInk
import GearbusTestSupport
import Testing

@testable import GearbusCLI

@Suite struct DrawingFileTests {
  private static let strokes = [
    [InkPoint(x: 1.5, y: 2, time: 0), InkPoint(x: -3, y: 4, time: 9)],
    [InkPoint(x: 5, y: 6, time: 0)],
  ]

  private static let files: [[UInt8]] =
    [
      #"{"strokes": [[[1.5, 2, 0], [-3, 4, 9]], [[5, 6, 0]]]}"#,
      "[\n {\"points\": [{\"x\": 1.5, \"y\": 2, \"time\": 0}, {\"x\": -3, \"y\": 4, \"time\": 9}]},\n {\"points\": [{\"x\": 5, \"y\": 6, \"time\": 0}]}\n]\n",
      #"[[{"x": 1.5, "y": 2, "time": 0}, {"x": -3, "y": 4, "time": 9}], [{"x": 5, "y": 6, "time": 0}]]"#,
      "1.5,2,0\n-3,4,9\n\n5,6,0",
      "\u{FEFF}My pad\r\nStroke;Time (ms);Y;X\r\n1;0;2;1,5\r\n\r\n1;9;4;-3\r\n2;0;6;5\r\n",
      "\"x\"\t\"y\"\t\"t\"\r1.5\t2\t0\r-3\t4\t9\r\t\t\r5\t6\t0\r",
    ].map { Array($0.utf8) } + [
      PackedInk.pack(strokes),
      // A title in Windows-1252.
      [0x43, 0x61, 0x66, 0xE9] + Array("\nx,y,t\n1.5,2,0\n-3,4,9\n\n5,6,0".utf8),
      Array("x,y,t\n1.5,2,0\n-3,4,9\n\n5,6,0\n".data(using: .utf16) ?? Data()),
    ]

  @Test(arguments: files) func everyFormGivesTheSameStrokes(file: [UInt8]) throws {
    #expect(try Drawings.parse(file, from: "ink").map { try $0.strokes() } == [Self.strokes])
  }

  @Test(arguments: [
    #"1.5,"1,000""#, "1,5;1.000", #""1,5","1 000""#, "1.5e0\t１０００", "1.500;1,000.0",
  ])
  func theDecimalMarkIsSettledForTheWholeFile(row: String) throws {
    #expect(
      try Drawings.parse(Array(row.utf8), from: "ink")[0].strokes() == [[InkPoint(x: 1.5, y: 1000)]]
    )
  }

  @Test func aCommaThatCouldMeanEitherIsRefused() async {
    #expect(
      await failure { try Drawings.parse(Array("7;1,000".utf8), from: "ink")[0].strokes() }?.message
        .contains("decimal mark") == true)
  }

  @Test func aBadCellIsNamedByItsRow() async {
    let error = await failure {
      try Drawings.parse(Array("x,y\n1,2\n3,abc\n".utf8), from: "ink.csv")[0].strokes()
    }
    #expect(error?.message == "ink.csv: Row 3: y must be a number, not \"abc\".")
  }
}
