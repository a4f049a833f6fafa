import GearbusInk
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
  ])
  func badInkIsRefusedByItsField(json: String, field: String) async {
    let error = await failure { try await member.raw("smoothing.smooth", json) }
    #expect((error?.status, error?.field) == (.invalid, field))
  }

  @Test func tooManyPointsAreRefused() async {
    let request = Smooth(strokes: [
      Stroke(repeating: InkPoint(x: 0, y: 0), count: Smooth.pointLimit + 1)
    ])
    #expect(await failure { try request.validate() }?.status == .tooLarge)
  }
}
