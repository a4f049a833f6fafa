/// Strokes as bytes, for those that are too long for JSON.
///
/// `GINK`, then for each stroke: its number of points (4 bytes), flags (4 bytes: 1 for times, 2 for
/// pressures), and for each point x, y and those, as 32-bit floats. All is little-endian.
public enum PackedInk {
  private static let magic = Array("GINK".utf8)

  /// Whether the bytes start with `GINK`. The rest is not checked.
  public static func isPacked(_ bytes: some Sequence<UInt8>) -> Bool { bytes.starts(with: magic) }

  /// Writes strokes as bytes. Times become relative to their stroke's first, so that a float can
  /// hold them. If any point of a stroke lacks a time or a pressure, the stroke goes without that.
  public static func pack(_ strokes: [Stroke]) -> [UInt8] {
    var words: [UInt32] = []
    for stroke in strokes {
      let hasTimes = stroke.allSatisfy { $0.time != nil }
      let hasPressures = stroke.allSatisfy { $0.pressure != nil }
      words += [UInt32(clamping: stroke.count), (hasTimes ? 1 : 0) | (hasPressures ? 2 : 0)]
      let start = stroke.first?.time ?? 0
      for point in stroke {
        words.append(Float(point.x).bitPattern)
        words.append(Float(point.y).bitPattern)
        if hasTimes, let time = point.time { words.append(Float(time - start).bitPattern) }
        if hasPressures, let pressure = point.pressure { words.append(Float(pressure).bitPattern) }
      }
    }
    return words.map(\.littleEndian).withUnsafeBytes { magic + $0 }
  }

  /// Reads what `pack` writes, and throws for bytes that are malformed or cut short. The strokes
  /// still have to pass `InkLimits.check`.
  public static func unpack(_ bytes: [UInt8]) throws(InkLimits.Fault) -> [Stroke] {
    guard isPacked(bytes), bytes.count % 4 == 0 else {
      throw InkLimits.Fault(
        place: "", problem: "must be packed ink: GINK, and then words of 4 bytes")
    }
    let words = bytes.withUnsafeBytes { buffer in
      (1..<bytes.count / 4).map {
        UInt32(littleEndian: buffer.loadUnaligned(fromByteOffset: 4 * $0, as: UInt32.self))
      }
    }
    var strokes = [Stroke]()
    var next = 0
    func number() -> Double {
      next += 1
      return Double(Float(bitPattern: words[next - 1]))
    }
    while next < words.count {
      let count = Int(words[next])
      let flags = next + 1 < words.count ? words[next + 1] : 0
      next += 2
      guard flags < 4, count > 0, count * (2 + flags.nonzeroBitCount) <= words.count - next else {
        throw InkLimits.Fault(
          place: "[\(strokes.count)]",
          problem: flags < 4 ? "is empty or cut short" : "has flags that are not known")
      }
      strokes.append(
        (0..<count).map { _ in
          InkPoint(
            x: number(), y: number(), time: flags & 1 == 0 ? nil : number(),
            pressure: flags & 2 == 0 ? nil : number())
        })
    }
    return strokes
  }
}
