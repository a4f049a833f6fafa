import Foundation

extension InkPath {
  /// SVG path data: one absolute M, then absolute L and C, to a hundredth of a pixel.
  public var svg: String { svg(decimals: 2) }

  /// SVG path data like `svg`, rounded to this many decimals, from 0 to 9.
  public func svg(decimals: Int) -> String {
    func pair(_ point: InkVector) -> String {
      Self.number(point.x, decimals: decimals) + " " + Self.number(point.y, decimals: decimals)
    }
    return segments.reduce(into: "M" + pair(start)) { text, segment in
      let points = segment.points
      text += (points.count == 1 ? " L" : " C") + points.map(pair).joined(separator: " ")
    }
  }

  /// How many decimals to write, from 2 to 9, so that rounding takes less than the 1% of the
  /// tolerance that `FitSmoother` leaves for it.
  public static func decimals(forTolerance tolerance: Double) -> Int {
    (2..<9).first { pow(10, Double(2 - $0)) <= tolerance } ?? 9
  }

  /// Reads the path data that `svg` writes. Nil for any other, even if it is valid SVG.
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

  /// A coordinate with no exponent and no trailing zeros.
  package static func number(_ value: Double, decimals: Int = 2) -> String {
    let scale = (0..<min(max(decimals, 0), 9)).reduce(UInt64(1)) { scale, _ in scale * 10 }
    let scaled = Int64(exactly: (value * Double(scale)).rounded()) ?? 0
    let (whole, part) = scaled.magnitude.quotientAndRemainder(dividingBy: scale)
    var fraction = String(scale + part).dropFirst()
    while fraction.last == "0" { fraction.removeLast() }
    return (scaled < 0 ? "-" : "") + String(whole) + (fraction.isEmpty ? "" : "." + fraction)
  }
}
