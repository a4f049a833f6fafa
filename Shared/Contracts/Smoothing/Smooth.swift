import GearbusInk
import GearbusMessaging

/// Turns pen strokes into smooth paths.
public struct Smooth: SmoothingRequest {
  public struct Method: OpenEnum {
    /// Ramer-Douglas-Peucker, then a uniform Catmull-Rom spline with 4 steps a span.
    public static let classic = Method(name: "classic")
    public static let known = [classic]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public struct Reply: Codable, Sendable {
    /// SVG path data for each stroke: one absolute M, then absolute L and C.
    public var paths: [String]

    public init(paths: [String]) {
      self.paths = paths
    }
  }

  public static let route = Route(
    "smoothing.smooth", access: .member.or(.anyService), effect: .read,
    summary: "Turns pen strokes into smooth SVG paths.")
  public static let example = Smooth(strokes: Signature.example.strokes)
  public static let notes = [
    "strokes": "each a list of [x, y, t?, pressure?], with t in ms and pressure from 0 to 1",
    "tolerance": "in pixels; 2 if left out",
  ]
  /// The most points in one request.
  public static let pointLimit = 500_000

  public var strokes: [Stroke]
  public var method: Method?
  public var tolerance: Double?

  public init(strokes: [Stroke], method: Method? = nil, tolerance: Double? = nil) {
    self.strokes = strokes
    self.method = method
    self.tolerance = tolerance
  }

  public func validate() throws {
    try Check.known(method, field: "method")
    try Check.range(tolerance, 0...1000, field: "tolerance")
    try Check.ink(strokes, pointLimit: Self.pointLimit, field: "strokes")
  }

  /// The reply, worked out here. The request has to be valid.
  package func perform() -> Reply {
    var smoother = ClassicSmoother()
    if let tolerance { smoother.tolerance = tolerance }
    return Reply(paths: strokes.compactMap { smoother.smooth($0)?.svg })
  }
}

extension Check {
  static func ink(_ strokes: [Stroke], pointLimit: Int, field: String) throws {
    let points = strokes.reduce(0) { $0 + $1.count }
    guard points <= pointLimit else {
      throw ServiceError(
        .tooLarge, field: field, "has \(points) points, and may have \(pointLimit)")
    }
    do {
      try InkLimits.check(strokes)
    } catch {
      throw ServiceError.invalid(field: field + error.place, error.problem)
    }
  }
}

extension InkPoint: SchemaProviding {
  public static var schema: Schema { Schema(.array, format: "point", items: Schema(.number)) }
  public static var placeholder: InkPoint { InkPoint(x: 0, y: 0) }
}
