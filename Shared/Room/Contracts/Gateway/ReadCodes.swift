import GearbusMessaging

/// Finds QR codes and barcodes in a camera's frame, for a client that cannot itself. The attachment
/// is one byte of brightness for each pixel, row by row from the top.
public struct ReadCodes: ServiceRequest {
  /// What the frame showed.
  public struct Reply: Codable, Sendable {
    /// The text of each code that was found. Empty if there was none.
    public var codes: [String]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(codes: [String]) {
      self.codes = codes
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "gateway.readCodes", access: .desk, effect: .read,
    summary: "Finds QR codes and barcodes in the attached grey pixels.")
  /// A valid request, which `gear describe` shows.
  public static let example = ReadCodes(width: 640)
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["width": "pixels in a row; the attachment has a byte for each pixel"]
  /// The most pixels along each side.
  public static let sideLimit = 2048

  /// How many pixels are in a row. The height follows from the attachment's size.
  public var width: Int

  /// Asks to read the frame that is sent as the call's one attachment.
  public init(width: Int) {
    self.width = width
  }

  /// Throws `invalid` for a width that is not from 1 to `sideLimit`.
  public func validate() throws { try Check.range(width, 1...Self.sideLimit, field: "width") }
}
