import Foundation

/// glibc keeps what a thread has freed for that thread, so a service whose work moves between
/// threads would grow to the sum of all their peaks.
enum FreedMemory {
  private typealias Trim = @convention(c) (_ spareBytes: Int) -> CInt

  private static let interval = Duration.seconds(10)

  /// Gives it back to the system now and then, until the task is cancelled.
  static func keepReturning() async throws {
    // Swift's Glibc module does not declare it, and other C libraries have no need of it.
    guard let symbol = dlsym(dlopen(nil, RTLD_NOW), "malloc_trim") else { return }
    let trim = unsafeBitCast(symbol, to: Trim.self)
    while true {
      _ = trim(0)
      try await Task.sleep(for: interval)
    }
  }
}
