/// One smoothed stroke: a start, then lines and cubic Bézier curves.
public struct InkPath: Hashable, Sendable {
  public enum Segment: Hashable, Sendable {
    case line(to: InkVector)
    case curve(InkVector, InkVector, to: InkVector)

    /// The control points and the end.
    public var points: [InkVector] {
      switch self {
      case .line(let end): [end]
      case .curve(let first, let second, let end): [first, second, end]
      }
    }
  }

  public var start: InkVector
  public var segments: [Segment]

  public init(start: InkVector, segments: [Segment]) {
    self.start = start
    self.segments = segments
  }

  /// The corners of a box that holds all the paths. Nil when there are none.
  public static func bounds(of paths: [InkPath]) -> (min: InkVector, max: InkVector)? {
    guard let first = paths.first?.start else { return nil }
    var (low, high) = (first, first)
    for path in paths {
      for point in [path.start] + path.segments.flatMap(\.points) {
        low = InkVector(x: min(low.x, point.x), y: min(low.y, point.y))
        high = InkVector(x: max(high.x, point.x), y: max(high.y, point.y))
      }
    }
    return (low, high)
  }
}

extension InkPath {
  /// SVG path data: one absolute M, then absolute L and C, to a hundredth of a pixel.
  public var svg: String {
    var text = "M" + Self.pair(start)
    for segment in segments {
      let points = segment.points
      text += (points.count == 1 ? " L" : " C") + points.map(Self.pair).joined(separator: " ")
    }
    return text
  }

  /// Reads what `svg` writes.
  public init?(svg: String) {
    var commands: [(letter: UInt8, numbers: [Double])] = []
    for var word in svg.utf8.split(separator: UInt8(ascii: " ")) {
      if let letter = word.first, "MLC".utf8.contains(letter) {
        commands.append((letter, []))
        word.removeFirst()
      }
      guard !commands.isEmpty, let number = Double(Substring(word)), number.isFinite else {
        return nil
      }
      commands[commands.count - 1].numbers.append(number)
    }
    guard let first = commands.first, first.letter == UInt8(ascii: "M"), first.numbers.count == 2
    else { return nil }
    self.init(start: InkVector(x: first.numbers[0], y: first.numbers[1]), segments: [])
    for (letter, numbers) in commands.dropFirst() {
      func point(_ index: Int) -> InkVector { InkVector(x: numbers[index], y: numbers[index + 1]) }
      switch (letter, numbers.count) {
      case (UInt8(ascii: "L"), 2): segments.append(.line(to: point(0)))
      case (UInt8(ascii: "C"), 6): segments.append(.curve(point(0), point(2), to: point(4)))
      default: return nil
      }
    }
  }

  /// A coordinate with at most two decimals and no trailing zeros.
  package static func number(_ value: Double) -> String {
    let hundredths = Int64(exactly: (value * 100).rounded()) ?? 0
    let (whole, part) = hundredths.magnitude.quotientAndRemainder(dividingBy: 100)
    let decimals = part == 0 ? "" : part % 10 == 0 ? ".\(part / 10)" : ".\(part / 10)\(part % 10)"
    return (hundredths < 0 ? "-" : "") + String(whole) + decimals
  }

  private static func pair(_ point: InkVector) -> String { number(point.x) + " " + number(point.y) }
}
