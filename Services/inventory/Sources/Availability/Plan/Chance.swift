/// Random numbers that are the same for the same seed, so that a question always has the same answer.
struct Chance {
  var seed: UInt64

  /// Only the high bits are good.
  mutating func roll() -> UInt64 {
    seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return seed
  }

  /// From 0 to below 1.
  mutating func fraction() -> Double { Double(roll() >> 56) / 256 }
}
