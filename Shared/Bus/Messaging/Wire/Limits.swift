/// The protocol's limits.
public enum Limits {
  /// A request or a reply: header, body and attachments together.
  public static let messageBytes = 16 << 20
  public static let headerBytes = 16 << 10
  public static let attachments = 64
  /// Arrays and objects within one another.
  public static let jsonDepth = 64
  /// Values and keys in one body.
  public static let jsonValues = 4_000_000
  public static let pageItems = 1000
  public static let idempotencyKeyBytes = 200
  /// The time that a call has when it names none.
  public static let defaultTimeout = Duration.seconds(30)
  public static let longestTimeout = Duration.seconds(3600)
}
