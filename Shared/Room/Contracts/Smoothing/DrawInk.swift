import GearbusInk
import GearbusMessaging

/// How a pen looks, in a request. What is left out is as in `Pen()`.
public struct PenStyle: Codable, Hashable, Sendable {
  /// The line's width in the strokes' pixels, from 0.01 to 1,000. Nil means 2.5.
  public var width: Double?
  /// The ink's colour: `#rrggbb`, `#rgb`, black, blue or red. Nil means black.
  public var color: String?
  /// How much the width follows pressure or speed, from 0 for not at all to 1. Nil means 0.5.
  public var variation: Double?

  /// Describes a pen by how it differs from the default one.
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

/// The type and size of the picture or document that is a reply's attachment.
public struct Drawn: Codable, Hashable, Sendable {
  /// Its media type, such as `image/png`.
  public var contentType: String
  /// Its width in pixels; for a PDF, that of the page in points.
  public var width: Double
  /// Its height in pixels; for a PDF, that of the page in points.
  public var height: Double

  /// Builds one from its fields, as the service or a test's stub does.
  public init(contentType: String, width: Double, height: Double) {
    self.contentType = contentType
    self.width = width
    self.height = height
  }
}

/// Smooths strokes and draws them with a pen. The picture is the reply's attachment.
public struct DrawInk: SmoothingRequest, InkRequest, SmoothingChoices {
  /// The type of file to draw.
  public struct Format: OpenEnum {
    /// Vector graphics, as the text of an SVG file.
    public static let svg = Format(name: "svg")
    /// Pixels, within `pixelLimit` and `sideLimit`.
    public static let png = Format(name: "png")
    /// A page of vector graphics, with one PDF point for each pixel.
    public static let pdf = Format(name: "pdf")
    /// JSON: `{"strokes": [[[x, y], ...], ...]}` along the smoothed curves, and `widths` for them.
    public static let points = Format(name: "points")
    /// The values that this release knows. A later release may send others.
    public static let known = [svg, png, pdf, points]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) {
      self.name = name
    }
  }

  /// The picture's type and size. Its bytes are the attachment.
  public typealias Reply = Drawn
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "smoothing.draw", access: .member.or(.anyService), effect: .read,
    summary: "Draws smoothed strokes as SVG, PNG, PDF or points.")
  /// A valid request, which `gear describe` shows.
  public static let example = DrawInk(
    strokes: Signature.example.strokes, format: .png, trim: true, scale: 2)
  /// What `gear describe` says about the fields, by field name.
  public static let notes =
    strokesNote + choicesNote + [
      "trim": "cuts the picture to the ink; otherwise it starts at (0, 0)",
      "width": "fits the picture to this many pixels",
      "height": "likewise", "scale": "multiplies the size, after that",
      "transparent": "true if left out; otherwise the ground is white",
    ]
  /// The most points in one request, over all its strokes.
  public static let pointLimit = 200_000
  /// The most pixels in a PNG that is drawn, or in a picture that is signed.
  public static let pixelLimit = 40_000_000
  /// The most pixels along one side of a picture.
  public static let sideLimit = 30_000

  /// The pen's strokes. Nil reads them as `PackedInk` from the last attachment.
  public var strokes: [Stroke]?
  /// The type of file that is wanted.
  public var format: Format
  /// How the ink looks. Nil means the default pen.
  public var pen: PenStyle?
  /// True cuts the picture down to the ink. Otherwise it starts at (0, 0).
  public var trim: Bool?
  /// Scales the picture to fit this width in pixels. Nil follows from `height` or the ink.
  public var width: Int?
  /// Scales the picture to fit this height in pixels. Nil follows from `width` or the ink.
  public var height: Int?
  /// Multiplies the size after any fitting, by 0.001 to 100. Nil means 1.
  public var scale: Double?
  /// False gives a white background. Nil means true.
  public var transparent: Bool?
  /// How to smooth the strokes. Nil means `fit`.
  public var method: Smooth.Method?
  /// How far the result may stray from the samples, in pixels up to 1,000. Nil means 2.
  public var tolerance: Double?
  /// Only for `classic`: how many lines draw each span of the spline, 1 to 32. Nil means 4.
  public var steps: Int?
  /// Only for `classic`: how the points to keep are chosen. Nil means `rdp`.
  public var simplifier: Simplify.Method?
  /// Only for `classic`: the curve through those points. Nil means `uniform`.
  public var spline: Smooth.Spline?

  /// Asks for a picture of some strokes. Only the format has no default.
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

  /// Throws `invalid` for a bad option or point, and `tooLarge` for too many points.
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
  /// The signed file's type and size. Its bytes are the attachment.
  public typealias Reply = Drawn
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "smoothing.sign", access: .member.or(.anyService), effect: .read,
    summary: "Stamps ink onto the attached picture or PDF.")
  /// A valid request, which `gear describe` shows.
  public static let example = SignFile(
    strokes: Signature.example.strokes, page: 1, x: 72, y: 640, width: 180)
  /// What `gear describe` says about the fields, by field name.
  public static let notes =
    strokesNote + [
      "page": "of a PDF, from 1; the last if left out", "x": "the box's left edge",
      "y": "its top edge",
      "width": "without this and `height`, the box is 30% of the page's width by 15% of its height",
      "lossless": "gives a JPEG back as a PNG, in which no other pixel has changed",
    ]
  /// The most points in one request, over all its strokes.
  public static let pointLimit = DrawInk.pointLimit

  /// The pen's strokes. Nil reads them as `PackedInk` from the last attachment.
  public var strokes: [Stroke]?
  /// How the ink looks. Nil means the default pen.
  public var pen: PenStyle?
  /// The page of a PDF to sign, counted from 1. Nil means the last.
  public var page: Int?
  /// The box's left edge. Nil puts the box at the right.
  public var x: Double?
  /// The box's top edge. Nil puts the box at the bottom.
  public var y: Double?
  /// The box's width. With neither this nor `height`, it is 30% of the page's.
  public var width: Double?
  /// The box's height. With neither this nor `width`, it is 15% of the page's.
  public var height: Double?
  /// True returns a JPEG as a PNG, so that no pixel changes but those under the ink.
  public var lossless: Bool?
  /// How far the result may stray from the samples, in pixels up to 1,000. Nil means 2.
  public var tolerance: Double?

  /// Asks to sign the file that is sent as the call's first attachment.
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

  /// Throws `invalid` for a bad option or point, and `tooLarge` for too many points.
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
