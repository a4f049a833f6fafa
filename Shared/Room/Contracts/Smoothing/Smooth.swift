import GearbusInk
import GearbusMessaging

/// Turns pen strokes into smooth paths.
public struct Smooth: SmoothingRequest, InkRequest, SmoothingChoices {
  public struct Method: OpenEnum {
    /// Curves and lines that keep corners, and never stray beyond the tolerance.
    public static let fit = Method(name: "fit")
    /// A simplification, and then a Catmull-Rom spline.
    public static let classic = Method(name: "classic")
    public static let known = [fit, classic]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public struct Spline: OpenEnum {
    public static let uniform = Spline(name: "uniform")
    public static let centripetal = Spline(name: "centripetal")
    public static let known = [uniform, centripetal]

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
  public static let notes = strokesNote + choicesNote
  /// The most points in one request.
  public static let pointLimit = 1_000_000

  public var strokes: [Stroke]?
  public var method: Method?
  public var tolerance: Double?
  public var steps: Int?
  public var simplifier: Simplify.Method?
  public var spline: Spline?

  public init(
    strokes: [Stroke]? = nil, method: Method? = nil, tolerance: Double? = nil, steps: Int? = nil,
    simplifier: Simplify.Method? = nil, spline: Spline? = nil
  ) {
    self.strokes = strokes
    self.method = method
    self.tolerance = tolerance
    self.steps = steps
    self.simplifier = simplifier
    self.spline = spline
  }

  public func validate() throws {
    try checkChoices()
    try checkStrokes(tolerance: tolerance)
  }
}

/// Drops the samples that add nothing to a stroke's shape, and smooths nothing.
public struct Simplify: SmoothingRequest, InkRequest {
  public struct Method: OpenEnum {
    /// Ramer-Douglas-Peucker.
    public static let rdp = Method(name: "rdp")
    public static let lang = Method(name: "lang")
    public static let known = [rdp, lang]

    public let name: String

    public init(name: String) {
      self.name = name
    }

    package var algorithm: Simplifier.Method { self == .lang ? .lang : .ramerDouglasPeucker }
  }

  public struct Reply: Codable, Sendable {
    /// The samples that stay, with their times and pressures.
    public var strokes: [Stroke]

    public init(strokes: [Stroke]) {
      self.strokes = strokes
    }
  }

  public static let route = Route(
    "smoothing.simplify", access: .member.or(.anyService), effect: .read,
    summary: "Drops the samples that add nothing to a stroke's shape.")
  public static let example = Simplify(strokes: Signature.example.strokes)
  public static let notes = strokesNote + ["method": "rdp if left out"]
  public static let pointLimit = Smooth.pointLimit

  public var strokes: [Stroke]?
  public var method: Method?
  public var tolerance: Double?

  public init(strokes: [Stroke]? = nil, method: Method? = nil, tolerance: Double? = nil) {
    self.strokes = strokes
    self.method = method
    self.tolerance = tolerance
  }

  public func validate() throws {
    try Check.known(method, field: "method")
    try checkStrokes(tolerance: tolerance)
  }
}

/// The fields that choose a smoother.
package protocol SmoothingChoices {
  var method: Smooth.Method? { get }
  var tolerance: Double? { get }
  var steps: Int? { get }
  var simplifier: Simplify.Method? { get }
  var spline: Smooth.Spline? { get }
}

extension SmoothingChoices {
  static var choicesNote: [String: String] {
    [
      "method": "fit if left out", "steps": "for classic: lines to a span; 4 if left out",
      "simplifier": "for classic; rdp if left out", "spline": "for classic; uniform if left out",
    ]
  }

  package var smoother: any InkSmoother {
    guard method == .classic else { return FitSmoother(tolerance: tolerance ?? 2) }
    return ClassicSmoother(
      tolerance: tolerance ?? 2, steps: steps ?? 4, simplifier: (simplifier ?? .rdp).algorithm,
      spline: spline == .centripetal ? .centripetal : .uniform)
  }

  func checkChoices() throws {
    try Check.known(method, field: "method")
    try Check.range(steps, 1...32, field: "steps")
    try Check.known(simplifier, field: "simplifier")
    try Check.known(spline, field: "spline")
    guard method != .classic,
      let field = steps != nil
        ? "steps" : simplifier != nil ? "simplifier" : spline != nil ? "spline" : nil
    else { return }
    throw ServiceError.invalid(field: field, "is only for the method `classic`")
  }
}
