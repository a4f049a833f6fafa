import GearbusServiceHost

/// One way to get content to somebody.
protocol Channel: Sendable {
  typealias Target = ListChannels.Target

  /// Whom the caller can send this content to. Throws when the channel does not fit it or them.
  func targets(for content: ResolvedContent, _ call: Call) async throws -> [Target]

  /// `targets` is what `targets(for:_:)` gave.
  func send(_ content: ResolvedContent, _ request: Share, among targets: [Target], _ call: Call)
    async throws -> Response<Share.Reply>
}

extension Share {
  /// The ids of the targets in `to`, or without it of the only target that there is.
  func chosen(among targets: [ListChannels.Target], otherwise problem: String) throws -> [String] {
    guard let to else {
      guard targets.count == 1 else {
        throw ServiceError.invalid(field: "to", "must say where to send it")
      }
      return [targets[0].id]
    }
    return try to.enumerated().map { index, text in
      guard let target = targets.first(where: { $0.id.matchKey == text.matchKey }) else {
        throw ServiceError(.forbidden, field: "to[\(index)]", "\(text.quoted) \(problem)")
      }
      return target.id
    }
  }
}
