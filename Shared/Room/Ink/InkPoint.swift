/// One sample of a pen, in pixels with y down. In JSON it is `[x, y, time?, pressure?]`, and is
/// also read from an object that has `x`, `y` and perhaps `time` or `t`, and `pressure`.
public struct InkPoint: Hashable, Sendable {
  /// The distance from the left, in pixels.
  public var x: Double
  /// The distance from the top, in pixels.
  public var y: Double
  /// When it was sampled, in milliseconds from any start. Nil if that is not known.
  public var time: Double?
  /// How hard the pen pressed, from 0 to 1. Nil if the device does not say.
  public var pressure: Double?

  /// Makes a sample, without checking it against `InkLimits`.
  public init(x: Double, y: Double, time: Double? = nil, pressure: Double? = nil) {
    self.x = x
    self.y = y
    self.time = time
    self.pressure = pressure
  }

  /// Where the sample is, without its time and pressure.
  public var position: InkVector { InkVector(x: x, y: y) }
}

/// The samples from pen down to pen up.
public typealias Stroke = [InkPoint]

extension InkPoint: Codable {
  private enum Key: CodingKey { case x, y, time, t, pressure }

  /// Decodes a list of two to four numbers, or an object that has `x` and `y`.
  public init(from decoder: any Decoder) throws {
    let list = try? decoder.unkeyedContainer()
    if list == nil, let fields = try? decoder.container(keyedBy: Key.self) {
      try self.init(
        x: fields.decode(Double.self, forKey: .x), y: fields.decode(Double.self, forKey: .y),
        time: fields.decodeIfPresent(Double.self, forKey: .time)
          ?? fields.decodeIfPresent(Double.self, forKey: .t),
        pressure: fields.decodeIfPresent(Double.self, forKey: .pressure))
      return
    }
    guard var items = list, (2...4).contains(items.count ?? 2) else {
      throw DecodingError.dataCorrupted(
        DecodingError.Context(
          codingPath: decoder.codingPath,
          debugDescription: "must be [x, y], [x, y, t], [x, y, t, pressure] or {x, y}"))
    }
    try self.init(
      x: items.decode(Double.self), y: items.decode(Double.self),
      time: items.decodeIfPresent(Double.self), pressure: items.decodeIfPresent(Double.self))
  }

  /// Encodes the list form, leaving off a missing time and pressure at its end.
  public func encode(to encoder: any Encoder) throws {
    var items = encoder.unkeyedContainer()
    try items.encode(x)
    try items.encode(y)
    if time != nil || pressure != nil { try items.encode(time) }
    if let pressure { try items.encode(pressure) }
  }
}
