import GearbusMessaging

/// Sends a mail at once, past the queue, and says what the server answered.
public struct SendTestMail: SharingRequest {
  /// How the one attempt went. A refusal by the server is still an `ok` reply.
  public struct Reply: Codable, Sendable {
    /// `sent`, `filed` or `failed`.
    public var status: QueuedDelivery.State
    /// A sentence for the admin, with the server's answer if it refused.
    public var message: String

    /// For a stub's reply.
    public init(status: QueuedDelivery.State, message: String) {
      self.status = status
      self.message = message
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.sendTestMail", access: .admin, effect: .write,
    summary: "Sends a test message, and says how it went.")
  /// A valid request, which `gear describe` shows.
  public static let example = SendTestMail(to: "admin@example.edu")

  /// One e-mail address.
  public var to: String

  /// The mail uses the settings that are saved.
  public init(to: String) {
    self.to = to
  }

  /// Throws `invalid` for a text that is not an e-mail address.
  public func validate() throws {
    try Check.name(to, field: "to", maxLength: 254)
    try Check.email(to, field: "to")
  }
}
