import GearbusMessaging

/// Encodes a text as a QR code.
public struct DrawQRCode: SharingRequest {
  /// The code as a square of modules, for the caller to draw at any size.
  public struct Reply: Codable, Sendable {
    /// From the top, with 1 for a dark module and 0 for a light one. Leave four light
    /// ones around it.
    public var rows: [String]

    /// For a stub's reply.
    public init(rows: [String]) {
      self.rows = rows
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.qrCode", access: .member, effect: .read,
    summary: "Encodes a text as the modules of a QR code.")
  /// A valid request, which `gear describe` shows.
  public static let example = DrawQRCode(text: "CAM-001")

  /// What a scanner will read: one line of up to 500 characters.
  public var text: String

  /// The code has error correction level M.
  public init(text: String) {
    self.text = text
  }

  /// Throws `invalid` for a text that is blank, too long or more than one line.
  public func validate() throws { try Check.name(text, field: "text", maxLength: 500) }
}
