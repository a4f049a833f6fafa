/// One sample of a pen, in pixels with y down. In JSON it is `[x, y, time?, pressure?]`.
public struct InkPoint: Hashable, Sendable {
  public var x: Double
  public var y: Double
  /// Milliseconds from any start.
  public var time: Double?
  /// From 0 to 1.
  public var pressure: Double?

  public init(x: Double, y: Double, time: Double? = nil, pressure: Double? = nil) {
    self.x = x
    self.y = y
    self.time = time
    self.pressure = pressure
  }

  public var position: InkVector { InkVector(x: x, y: y) }
}

/// The samples from pen down to pen up.
public typealias Stroke = [InkPoint]

extension InkPoint: Codable {
  public init(from decoder: any Decoder) throws {
    var items = try decoder.unkeyedContainer()
    guard (2...4).contains(items.count ?? 2) else {
      throw DecodingError.dataCorrupted(
        DecodingError.Context(
          codingPath: decoder.codingPath,
          debugDescription: "must be [x, y], [x, y, t] or [x, y, t, pressure]"))
    }
    x = try items.decode(Double.self)
    y = try items.decode(Double.self)
    time = try items.decodeIfPresent(Double.self)
    pressure = try items.decodeIfPresent(Double.self)
  }

  public func encode(to encoder: any Encoder) throws {
    var items = encoder.unkeyedContainer()
    try items.encode(x)
    try items.encode(y)
    if time != nil || pressure != nil { try items.encode(time) }
    if let pressure { try items.encode(pressure) }
  }
}
