/// A command line that makes no sense. Nothing has been done.
struct UsageError: Error, Equatable {
  let message: String

  init(_ message: String) { self.message = message }
}
