import CGearbusSodium

enum Sodium {
  private static let isReady = sodium_init() >= 0

  /// Call before any other function of the library.
  static func prepare() { precondition(isReady, "libsodium cannot start") }
}
