import GearbusMessaging

/// Finds QR codes and barcodes in a camera's frame, for a client that cannot itself. The attachment
/// is one byte of brightness for each pixel, row by row from the top.
public struct ReadCodes: ServiceRequest {
  public struct Reply: Codable, Sendable {
    public var codes: [String]

    public init(codes: [String]) {
      self.codes = codes
    }
  }

  public static let route = Route(
    "gateway.readCodes", access: .desk, effect: .read,
    summary: "Finds QR codes and barcodes in the attached grey pixels.")
  public static let example = ReadCodes(width: 640)
  public static let notes = ["width": "pixels in a row; the attachment has a byte for each pixel"]
  /// The most pixels along each side.
  public static let sideLimit = 2048

  public var width: Int

  public init(width: Int) {
    self.width = width
  }

  public func validate() throws { try Check.range(width, 1...Self.sideLimit, field: "width") }
}
