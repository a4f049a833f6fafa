/// Ink on a canvas that starts at (0, 0).
public struct InkPicture: Sendable {
  /// For each stroke, the stretches of one width that draw it.
  public private(set) var strokes: [[InkMark]]
  /// The colour of all the ink.
  public let color: InkColor
  /// Width and height, in pixels.
  public private(set) var size: InkVector

  /// Draws strokes with a pen. If trimmed, the canvas is the smallest box that holds the ink with
  /// its width. Otherwise it reaches from (0, 0), or from ink before that, to the ink's far edges.
  public init(_ strokes: [SmoothedStroke], pen: Pen = Pen(), isTrimmed: Bool = true) {
    self.strokes = strokes.map(pen.marks)
    color = pen.color
    let corners = self.strokes.joined().flatMap { mark in
      let half = InkVector(x: mark.width / 2, y: mark.width / 2)
      return InkPath.bounds(of: [mark.path]).map { [$0.min - half, $0.max + half] } ?? []
    }
    let xs = corners.map(\.x) + (isTrimmed ? [] : [0])
    let ys = corners.map(\.y) + (isTrimmed ? [] : [0])
    let low = InkVector(x: xs.min() ?? 0, y: ys.min() ?? 0)
    size =
      corners.isEmpty ? InkVector(x: 1, y: 1) : InkVector(x: xs.max() ?? 0, y: ys.max() ?? 0) - low
    place(scale: 1, offset: low * -1, on: size)
  }

  /// The marks of all strokes, in the order in which to draw them.
  public var marks: [InkMark] { Array(strokes.joined()) }

  /// A copy with the canvas, the ink and the pen's width all multiplied by a factor.
  public func scaled(by factor: Double) -> InkPicture {
    var picture = self
    picture.place(scale: factor, offset: InkVector(x: 0, y: 0), on: size * factor)
    return picture
  }

  /// A copy on a canvas of this size, scaled to fit and centred. A side that is nil follows from
  /// the other.
  public func fitted(width: Double?, height: Double?) -> InkPicture {
    guard
      let scale = [width.map { $0 / size.x }, height.map { $0 / size.y }].compactMap(\.self).min()
    else { return self }
    let canvas = InkVector(x: width ?? size.x * scale, y: height ?? size.y * scale)
    var picture = self
    picture.place(scale: scale, offset: (canvas - size * scale) * 0.5, on: canvas)
    return picture
  }

  /// The text of a whole SVG file, whose background is either transparent or white.
  public func svg(isTransparent: Bool = true) -> String {
    // Rounded up, so that the box never cuts the ink.
    let width = InkPath.number(size.x + 0.004)
    let height = InkPath.number(size.y + 0.004)
    return """
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 \(width) \(height)" width="\(width)" height="\(height)">\
      \(isTransparent ? "" : "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>")\
      <g fill="none" stroke="\(color)" stroke-linecap="round" stroke-linejoin="round">\
      \(marks.map { "<path stroke-width=\"\(InkPath.number($0.width, decimals: 3))\" d=\"\($0.path.svg)\"/>" }.joined())</g></svg>

      """
  }

  private mutating func place(scale: Double, offset: InkVector, on canvas: InkVector) {
    strokes = strokes.map {
      $0.map { InkMark(path: $0.path.mapped { $0 * scale + offset }, width: $0.width * scale) }
    }
    size = canvas
  }
}
