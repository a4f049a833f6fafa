import Foundation
import GearbusInk
import GearbusInkWork
import GearbusServiceHost
import GearbusSmoothing
import GearbusTestSupport
import Testing

@Suite struct SmoothingTests {
  private let member: ServiceClient

  init() async throws {
    let bus = InProcessBus()
    try await bus.start(.smoothing)
    member = bus.client(as: .member)
  }

  @Test func eachStrokeGetsOnePath() async throws {
    let reply = try await member.raw(
      "smoothing.smooth", #"{"strokes": [[[1, 2]], [[0, 0, 0], [5, 1, 9, 0.5], [10, 0, null, 1]]]}"#
    )
    #expect(reply == ["paths": ["M1 2 L1 2", "M0 0 L10 0"]])
  }

  @Test func theToleranceDecidesWhatIsDropped() async throws {
    let stroke = [InkPoint(x: 0, y: 0), InkPoint(x: 5, y: 1), InkPoint(x: 10, y: 0)]
    #expect(
      try await member.call(Smooth(strokes: [stroke], method: .classic, tolerance: 0.5)).paths[0]
        .contains(" L5 1 "))
  }

  @Test(arguments: [
    (#"{"strokes": [[[0, 0], [NaN, 1]]]}"#, "strokes[0][1][0]"),
    (#"{"strokes": [[[0, 0]], [[1e300, 1]]]}"#, "strokes[1][0]"),
    (#"{"strokes": [[[0]]]}"#, "strokes[0][0]"), (#"{"strokes": [[]]}"#, "strokes[0]"),
    (#"{"strokes": [[[0, 0, 0, 2]]]}"#, "strokes[0][0]"),
    (#"{"strokes": [], "tolerance": -1}"#, "tolerance"),
    (#"{"strokes": [], "method": "magic"}"#, "method"), ("{}", "strokes"),
    (#"{"strokes": [], "steps": 8}"#, "steps"), (#"{"strokes": [[{"x": 1}]]}"#, "strokes[0][0].y"),
    (#"{"strokes": [{"points": [{"x": "a", "y": 1}]}]}"#, "strokes[0].points[0].x"),
  ])
  func badInkIsRefusedByItsField(json: String, field: String) async {
    let error = await failure { try await member.raw("smoothing.smooth", json) }
    #expect((error?.status, error?.field) == (.invalid, field))
  }

  @Test(arguments: [
    #"[[{"x": 0, "y": 0}, {"x": 50, "y": 0, "t": 9}, {"y": 50, "x": 50}]]"#,
    #"[{"penColor": "black", "points": [{"time": 1.7e12, "x": 0, "y": 0, "pressure": 0.5}, {"x": 50, "y": 0}, {"x": 50, "y": 50}]}]"#,
    #"[[{"x": 0, "y": 0, "time": 1, "color": "black"}, [50, 0], [50, 50, 3]]]"#,
  ])
  func everyFormOfStrokesGivesTheSame(strokes: String) async throws {
    #expect(
      try await member.raw("smoothing.smooth", #"{"strokes": \#(strokes)}"#) == [
        "paths": ["M0 0 L50 0 L50 50"]
      ])
  }

  @Test func aBatchOfPackedInkKeepsItsOrder() async throws {
    let strokes = (0..<300).map { row in
      (0..<20).map { InkPoint(x: Double($0), y: Double(row), time: Double($0), pressure: 0.5) }
    }
    let packed = Data(PackedInk.pack(strokes))
    #expect(
      try await member.send(Smooth(), attachments: [packed]).reply.paths
        == (0..<300).map { "M0 \($0) L19 \($0)" })
    #expect(
      try await member.send(Simplify(method: .lang), attachments: [packed]).reply.strokes[7]
        == [0, 16, 19].map { strokes[7][$0] })
    #expect(
      await failure { try await member.send(Smooth(), attachments: [packed.dropLast(4)]) }?.field
        == "attachment[299]")
    let endless = Data(PackedInk.pack([[InkPoint(x: .infinity, y: 0)]]))
    #expect(
      await failure { try await member.send(Smooth(), attachments: [endless]) }?.field
        == "attachment[0][0]")
  }

  @Test func workStopsWhenItsCallIsCancelled() {
    let zigzag = (0..<50_000).map { InkPoint(x: Double($0 * 9), y: Double($0 % 2 * 90)) }
    let asked = Locked(0)
    let job = InkJob(attachments: []) {
      asked.withLock { count in
        count += 1
        return count > 100
      }
    }
    #expect(throws: CancellationError.self) { try job.smooth(Smooth(strokes: [zigzag])) }
    #expect(asked.value < 200)
  }

  @Test func tooManyPointsAreRefused() async {
    let request = Smooth(strokes: [
      Stroke(repeating: InkPoint(x: 0, y: 0), count: Smooth.pointLimit + 1)
    ])
    #expect(await failure { try request.validate() }?.status == .tooLarge)
  }
}
