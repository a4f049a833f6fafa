import GearbusInk
import GearbusMessaging

/// How a pen looks, in a request. What is left out is as in `Pen()`.
public struct PenStyle: Codable, Hashable, Sendable {
  /// In the strokes' pixels.
  public var width: Double?
  /// `#rrggbb`, `#rgb`, black, blue or red.
  public var color: String?
  /// From 0, for one width throughout, to 1.
  public var variation: Double?

  public init(width: Double? = nil, color: String? = nil, variation: Double? = nil) {
    self.width = width
    self.color = color
    self.variation = variation
  }

  package var pen: Pen {
    let plain = Pen()
    return Pen(
      width: width ?? plain.width, color: color.flatMap(InkColor.init) ?? plain.color,
      variation: variation ?? plain.variation)
  }

  func check() throws {
    try Check.range(width, 0.01...1000, field: "pen.width")
    try Check.range(variation, 0...1, field: "pen.variation")
    guard let color, InkColor(color) == nil else { return }
    throw ServiceError.invalid(
      field: "pen.color",
      "must be a colour like #12216b, or black, blue or red, not \(color.quoted)")
  }
}

/// What a picture or a document in a reply's attachment is.
public struct Drawn: Codable, Hashable, Sendable {
  public var contentType: String
  /// In pixels; for a PDF, that of the page in points.
  public var width: Double
  public var height: Double

  public init(contentType: String, width: Double, height: Double) {
    self.contentType = contentType
    self.width = width
    self.height = height
  }
}

/// Smooths strokes and draws them with a pen. The picture is the reply's attachment.
public struct DrawInk: SmoothingRequest, InkRequest, SmoothingChoices {
  public struct Format: OpenEnum {
    public static let svg = Format(name: "svg")
    public static let png = Format(name: "png")
    /// Vectors, at a point for each pixel.
    public static let pdf = Format(name: "pdf")
    /// JSON: `{"strokes": [[[x, y], ...], ...]}` along the smoothed curves, and `widths` for them.
    public static let points = Format(name: "points")
    public static let known = [svg, png, pdf, points]

    public let name: String

    public init(name: String) {
      self.name = name
    }
  }

  public typealias Reply = Drawn
  public static let route = Route(
    "smoothing.draw", access: .member.or(.anyService), effect: .read,
    summary: "Draws smoothed strokes as SVG, PNG, PDF or points.")
  public static let example = DrawInk(
    strokes: Signature.example.strokes, format: .png, trim: true, scale: 2)
  public static let notes =
    strokesNote + choicesNote + [
      "trim": "cuts the picture to the ink; otherwise it starts at (0, 0)",
      "width": "fits the picture to this many pixels",
      "height": "likewise", "scale": "multiplies the size, after that",
      "transparent": "true if left out; otherwise the ground is white",
    ]
  public static let pointLimit = 200_000
  /// The most pixels in a PNG, or in a picture that is signed, and along one side.
  public static let pixelLimit = 40_000_000
  public static let sideLimit = 30_000

  public var strokes: [Stroke]?
  public var format: Format
  public var pen: PenStyle?
  public var trim: Bool?
  public var width: Int?
  public var height: Int?
  public var scale: Double?
  public var transparent: Bool?
  public var method: Smooth.Method?
  public var tolerance: Double?
  public var steps: Int?
  public var simplifier: Simplify.Method?
  public var spline: Smooth.Spline?

  public init(
    strokes: [Stroke]? = nil, format: Format, pen: PenStyle? = nil, trim: Bool? = nil,
    width: Int? = nil, height: Int? = nil, scale: Double? = nil, transparent: Bool? = nil,
    method: Smooth.Method? = nil, tolerance: Double? = nil, steps: Int? = nil,
    simplifier: Simplify.Method? = nil, spline: Smooth.Spline? = nil
  ) {
    self.strokes = strokes
    self.format = format
    self.pen = pen
    self.trim = trim
    self.width = width
    self.height = height
    self.scale = scale
    self.transparent = transparent
    self.method = method
    self.tolerance = tolerance
    self.steps = steps
    self.simplifier = simplifier
    self.spline = spline
  }

  public func validate() throws {
    try Check.known(format, field: "format")
    try pen?.check()
    try Check.range(width, 1...Self.sideLimit, field: "width")
    try Check.range(height, 1...Self.sideLimit, field: "height")
    try Check.range(scale, 0.001...100, field: "scale")
    try checkChoices()
    try checkStrokes(tolerance: tolerance)
  }
}

/// Stamps ink onto the first attachment: a PNG, a JPEG, or a page of a PDF. The signed file is the
/// reply's attachment.
///
/// The ink is trimmed and fitted into a box, which is measured from the top left of the page as it
/// is shown, in pixels or points. What the box leaves out puts it at the lower right.
public struct SignFile: SmoothingRequest, InkRequest {
  public typealias Reply = Drawn
  public static let route = Route(
    "smoothing.sign", access: .member.or(.anyService), effect: .read,
    summary: "Stamps ink onto the attached picture or PDF.")
  public static let example = SignFile(
    strokes: Signature.example.strokes, page: 1, x: 72, y: 640, width: 180)
  public static let notes =
    strokesNote + [
      "page": "of a PDF, from 1; the last if left out", "x": "the box's left edge",
      "y": "its top edge",
      "width": "without this and `height`, the box is 30% of the page's width by 15% of its height",
      "lossless": "gives a JPEG back as a PNG, in which no other pixel has changed",
    ]
  public static let pointLimit = DrawInk.pointLimit

  public var strokes: [Stroke]?
  public var pen: PenStyle?
  public var page: Int?
  public var x: Double?
  public var y: Double?
  public var width: Double?
  public var height: Double?
  public var lossless: Bool?
  public var tolerance: Double?

  public init(
    strokes: [Stroke]? = nil, pen: PenStyle? = nil, page: Int? = nil, x: Double? = nil,
    y: Double? = nil, width: Double? = nil, height: Double? = nil, lossless: Bool? = nil,
    tolerance: Double? = nil
  ) {
    self.strokes = strokes
    self.pen = pen
    self.page = page
    self.x = x
    self.y = y
    self.width = width
    self.height = height
    self.lossless = lossless
    self.tolerance = tolerance
  }

  public func validate() throws {
    try pen?.check()
    try Check.range(page, 1...1_000_000, field: "page")
    for (value, field) in [(x, "x"), (y, "y")] {
      try Check.range(value, 0...1_000_000, field: field)
    }
    for (value, field) in [(width, "width"), (height, "height")] {
      try Check.range(value, 1...1_000_000, field: field)
    }
    try checkStrokes(tolerance: tolerance)
  }
}
