import GearbusServiceHost

/// One exit status for each way that a command can end.
enum ExitStatus {
  static let usage: Int32 = 2

  static func of(_ status: Status) -> Int32 {
    switch status {
    case .ok: 0
    case .internal: 1
    case .invalid: 3
    case .unauthenticated: 4
    case .forbidden: 5
    case .notFound: 6
    case .conflict: 7
    case .tooLarge: 8
    case .rateLimited: 9
    case .unavailable: 10
    case .timeout: 11
    }
  }
}
