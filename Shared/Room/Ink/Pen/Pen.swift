import Foundation

/// An opaque colour in sRGB.
public struct InkColor: Hashable, Sendable, CustomStringConvertible {
  /// Pure black, which is the default for a pen.
  public static let black = InkColor(red: 0, green: 0, blue: 0)
  /// The dark blue of a ballpoint pen.
  public static let blue = InkColor(red: 0x12, green: 0x21, blue: 0x6B)
  /// A deep red, as for corrections.
  public static let red = InkColor(red: 0xC6, green: 0x1F, blue: 0x1F)

  /// The red component, from 0 to 255.
  public var red: UInt8
  /// The green component, from 0 to 255.
  public var green: UInt8
  /// The blue component, from 0 to 255.
  public var blue: UInt8

  /// Makes a colour from its three components.
  public init(red: UInt8, green: UInt8, blue: UInt8) {
    self.red = red
    self.green = green
    self.blue = blue
  }

  /// Reads `#rrggbb`, `#rgb`, or one of the names black, blue and red. Nil for other text.
  public init?(_ text: String) {
    if let named = ["black": Self.black, "blue": .blue, "red": .red][text.lowercased()] {
      self = named
      return
    }
    let digits = text.dropFirst().compactMap { $0.isASCII ? $0.hexDigitValue.map(UInt8.init) : nil }
    guard text.hasPrefix("#"), digits.count == text.count - 1,
      digits.count == 3 || digits.count == 6
    else { return nil }
    let full = digits.count == 3 ? digits.flatMap { [$0, $0] } : digits
    func channel(_ place: Int) -> UInt8 { full[place] * 16 + full[place + 1] }
    self.init(red: channel(0), green: channel(2), blue: channel(4))
  }

  /// The colour as `#rrggbb`, as CSS and SVG write it.
  public var description: String {
    "#" + [red, green, blue].map { String(256 + Int($0), radix: 16).dropFirst() }.joined()
  }
}

/// A stretch of a stroke that has one width. It is drawn with round ends and joins.
public struct InkMark: Hashable, Sendable {
  /// The line along the middle of the mark.
  public var path: InkPath
  /// How wide to draw that line, in pixels.
  public var width: Double

  /// Pairs a path with the width to draw it at.
  public init(path: InkPath, width: Double) {
    self.path = path
    self.width = width
  }
}

/// How ink looks. It is wider where the pen pressed harder or, if the samples have no pressure,
/// where it moved more slowly.
public struct Pen: Hashable, Sendable {
  /// Widths come in steps of this share, which are too fine to see and keep pictures small.
  private static let widthStep = 0.04
  /// The speed, in pixels a millisecond, at which ink has the pen's own width.
  private static let ordinarySpeed = 0.5

  /// The line's width in pixels, at half pressure or ordinary speed.
  public var width: Double
  /// The colour of its ink.
  public var color: InkColor
  /// How much the width varies: from 0 for not at all, to 1 for nearly nothing up to twice `width`.
  public var variation: Double

  /// Makes a pen. The defaults look like a fine black one.
  public init(width: Double = 2.5, color: InkColor = .black, variation: Double = 0.5) {
    self.width = width
    self.color = color
    self.variation = variation
  }

  /// Splits a smoothed stroke into stretches of one width each, ready to draw.
  public func marks(for smoothed: SmoothedStroke) -> [InkMark] {
    let path = smoothed.path
    guard variation > 0, smoothed.anchors.count == path.segments.count,
      smoothed.anchors.allSatisfy(smoothed.stroke.indices.contains)
    else {
      return [InkMark(path: path, width: width)]
    }
    let weights = weights(of: smoothed.stroke)
    guard !path.segments.allSatisfy({ $0.points.allSatisfy { $0 == path.start } }) else {
      // A dot: a resting pen leaves more ink than a line is wide.
      return [InkMark(path: path, width: width(at: max(weights.max() ?? 0, 0.5)))]
    }
    var marks = [InkMark]()
    var first = 0
    for (curve, last) in zip(path.curves, smoothed.anchors) {
      // One part for every few pixels, and never many more than there are samples.
      let count = max(1, Int(min(curve.hullLength / max(width, 2), Double(6 * (last - first)))))
      let widths = (0..<count).map { part in
        let place = Double(first) + Double(last - first) * (Double(part) + 0.5) / Double(count)
        let before = Int(place)
        let share = place - place.rounded(.down)
        return width(
          at: weights[before] * (1 - share) + weights[min(before + 1, weights.count - 1)] * share)
      }
      var start = 0
      for end in 1...count where end == count || widths[end] != widths[start] {
        let part = curve.part(from: Double(start) / Double(count), to: Double(end) / Double(count))
        if marks.last?.width != widths[start] {
          marks.append(
            InkMark(path: InkPath(start: part.start, segments: []), width: widths[start]))
        }
        marks[marks.count - 1].path.segments.append(.curve(part.first, part.second, to: part.end))
        start = end
      }
      first = last
    }
    return marks
  }

  /// `weight` runs from -1 to 1.
  private func width(at weight: Double) -> Double {
    width
      * max(
        Self.widthStep,
        ((1 + min(variation, 1) * weight) / Self.widthStep).rounded() * Self.widthStep)
  }

  private func weights(of stroke: Stroke) -> [Double] {
    // A mouse or a finger reports one pressure throughout, which says nothing.
    let pressures = stroke.compactMap(\.pressure)
    let hasPressure = pressures.count == stroke.count && pressures.contains { $0 != pressures[0] }
    var known: Double?
    let raw = stroke.indices.map { index -> Double? in
      guard !hasPressure else { return 2 * pressures[index] - 1 }
      let from = stroke[max(0, index - 1)]
      let to = stroke[min(stroke.count - 1, index + 1)]
      guard let start = from.time, let end = to.time, end > start else { return known }
      let speed = (to.position - from.position).length / (end - start)
      known = 2 * Self.ordinarySpeed / (Self.ordinarySpeed + speed) - 1
      return known
    }
    var weights = raw.map { $0 ?? 0 }
    // Ink does not change its width at once. Once each way, so that it does not lag.
    for order in [Array(stroke.indices), stroke.indices.reversed()] {
      for (from, to) in zip(order, order.dropFirst()) {
        let memory = exp(-(stroke[to].position - stroke[from].position).length / max(3 * width, 4))
        weights[to] += (weights[from] - weights[to]) * memory
      }
    }
    return weights
  }
}
