import GearbusInk
import GearbusMessaging

/// Turns pen strokes into smooth paths.
public struct Smooth: SmoothingRequest, InkRequest, SmoothingChoices {
  /// A way to smooth strokes.
  public struct Method: OpenEnum {
    /// Curves and lines that keep corners, and never stray beyond the tolerance.
    public static let fit = Method(name: "fit")
    /// A simplification, and then a Catmull-Rom spline.
    public static let classic = Method(name: "classic")
    /// The values that this release knows. A later release may send others.
    public static let known = [fit, classic]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The kind of Catmull-Rom spline that the method `classic` draws.
  public struct Spline: OpenEnum {
    /// Gives every span the same weight, so a short one beside a long one can overshoot.
    public static let uniform = Spline(name: "uniform")
    /// Weights each span by the square root of its length, so none makes a loop or a cusp.
    public static let centripetal = Spline(name: "centripetal")
    /// The values that this release knows. A later release may send others.
    public static let known = [uniform, centripetal]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The smoothed strokes, in the order of the request.
  public struct Reply: Codable, Sendable {
    /// SVG path data for each stroke: one absolute M, then absolute L and C.
    public var paths: [String]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(paths: [String]) {
      self.paths = paths
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "smoothing.smooth", access: .member.or(.anyService), effect: .read,
    summary: "Turns pen strokes into smooth SVG paths.")
  /// A valid request, which `gear describe` shows.
  public static let example = Smooth(strokes: Signature.example.strokes)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = strokesNote + choicesNote
  /// The most points in one request.
  public static let pointLimit = 1_000_000

  /// The pen's strokes. Nil reads them as `PackedInk` from the last attachment.
  public var strokes: [Stroke]?
  /// How to smooth the strokes. Nil means `fit`.
  public var method: Method?
  /// How far the result may stray from the samples, in pixels up to 1,000. Nil means 2.
  public var tolerance: Double?
  /// Only for `classic`: how many lines draw each span of the spline, 1 to 32. Nil means 4.
  public var steps: Int?
  /// Only for `classic`: how the points to keep are chosen. Nil means `rdp`.
  public var simplifier: Simplify.Method?
  /// Only for `classic`: the curve through those points. Nil means `uniform`.
  public var spline: Spline?

  /// Asks for a smooth path for each stroke.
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

  /// Throws `invalid` for a bad option or point, and `tooLarge` for too many points.
  public func validate() throws {
    try checkChoices()
    try checkStrokes(tolerance: tolerance)
  }
}

/// Drops the samples that add nothing to a stroke's shape, and smooths nothing.
public struct Simplify: SmoothingRequest, InkRequest {
  /// A way to choose the samples to keep.
  public struct Method: OpenEnum {
    /// Ramer-Douglas-Peucker: splits at the farthest sample until all are near enough.
    public static let rdp = Method(name: "rdp")
    /// Lang's algorithm: from each kept sample, skips as far ahead as it can, up to 16 samples.
    public static let lang = Method(name: "lang")
    /// The values that this release knows. A later release may send others.
    public static let known = [rdp, lang]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }

    package var algorithm: Simplifier.Method { self == .lang ? .lang : .ramerDouglasPeucker }
  }

  /// The simplified strokes, in the order of the request.
  public struct Reply: Codable, Sendable {
    /// The samples that stay, with their times and pressures.
    public var strokes: [Stroke]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(strokes: [Stroke]) {
      self.strokes = strokes
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "smoothing.simplify", access: .member.or(.anyService), effect: .read,
    summary: "Drops the samples that add nothing to a stroke's shape.")
  /// A valid request, which `gear describe` shows.
  public static let example = Simplify(strokes: Signature.example.strokes)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = strokesNote + ["method": "rdp if left out"]
  /// The most points in one request, over all its strokes.
  public static let pointLimit = Smooth.pointLimit

  /// The pen's strokes. Nil reads them as `PackedInk` from the last attachment.
  public var strokes: [Stroke]?
  /// How the samples to keep are chosen. Nil means `rdp`.
  public var method: Method?
  /// How far the result may stray from the samples, in pixels up to 1,000. Nil means 2.
  public var tolerance: Double?

  /// Asks for the same strokes with fewer samples.
  public init(strokes: [Stroke]? = nil, method: Method? = nil, tolerance: Double? = nil) {
    self.strokes = strokes
    self.method = method
    self.tolerance = tolerance
  }

  /// Throws `invalid` for a bad option or point, and `tooLarge` for too many points.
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
