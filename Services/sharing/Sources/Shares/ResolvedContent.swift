import GearbusServiceHost

/// Items that are shared together, after the caller's right to read each has been checked.
struct ResolvedContent: Sendable {
  /// Of all uploads in a mail or a reply. Most servers take 25 MB, and base64 adds a third.
  private static let attachmentLimit = 15 << 20

  var items: [ItemRecord]
  var title: String
  /// The room, and the borrowers, that they are about.
  var room: Room.ID?
  var people: [Person.ID] = []

  /// For content that is about no room, the highest role that the user has anywhere.
  func role(of user: Identity) -> Role { room.map { user.role(in: $0) } ?? user.highestRole }

  /// The message, and after it each item that is a text.
  func text(after message: String?) -> String {
    ([message?.nonEmpty] + items.map { if case .text(let text) = $0 { text } else { nil } })
      .compactMap(\.self).joined(separator: "\n\n")
  }

  func requireSmall(enoughFor what: String) throws {
    guard items.reduce(0, { $0 + $1.uploadedBytes }) > Self.attachmentLimit else { return }
    throw ServiceError(
      .tooLarge,
      "Files of more than \(Self.attachmentLimit >> 20) MiB are too large for \(what). Share a link instead."
    )
  }
}
