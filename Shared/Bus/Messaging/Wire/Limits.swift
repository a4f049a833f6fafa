/// The protocol's limits.
public enum Limits {
  /// The largest request or reply, with its header, body and attachments together.
  public static let messageBytes = 16 << 20
  /// The largest header of one message, with all its lines.
  public static let headerBytes = 16 << 10
  /// The most attachments in one message.
  public static let attachments = 64
  /// How deeply arrays and objects may be nested in a body.
  public static let jsonDepth = 64
  /// The most values and keys in one body.
  public static let jsonValues = 4_000_000
  /// The most items on one page of a list.
  public static let pageItems = 1000
  /// The longest idempotency key, in UTF-8.
  public static let idempotencyKeyBytes = 200
  /// The time that a call may take when it names no timeout.
  public static let defaultTimeout = Duration.seconds(30)
  /// The longest time that a call may take. A longer timeout is cut to this.
  public static let longestTimeout = Duration.seconds(3600)
}
