import GearbusMessaging

/// Fetches the signed agreement of a booking, as a PDF in the attachment. It is drawn once, from
/// what was frozen at the hand-over, and never changes afterwards.
public struct GetAgreement: SharingRequest {
  /// Describes the attached PDF.
  public struct Reply: Codable, Sendable {
    /// A name to save it under, with the booking's number.
    public var fileName: String
    /// Always `application/pdf`.
    public var contentType: String
    /// Of the attachment, in hexadecimal.
    public var sha256: String
    /// The hand-over that this agreement is for.
    public var handOver: HandOver.ID
    /// Every hand-over of the booking, oldest first.
    public var handOvers: [HandOver.ID]
    /// When this hand-over was voided, if it was. The document itself never changes.
    public var voidedAt: Timestamp?

    /// For a stub's reply.
    public init(
      fileName: String, contentType: String, sha256: String, handOver: HandOver.ID,
      handOvers: [HandOver.ID], voidedAt: Timestamp? = nil
    ) {
      self.fileName = fileName
      self.contentType = contentType
      self.sha256 = sha256
      self.handOver = handOver
      self.handOvers = handOvers
      self.voidedAt = voidedAt
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "sharing.agreement", access: .member, effect: .read,
    summary: "Gives a booking's signed agreement as a PDF.")
  /// A valid request, which `gear describe` shows.
  public static let example = GetAgreement(booking: "bkg_1")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = [
    "handOver": "for gear that was collected in parts; the latest if left out"
  ]

  /// One that the caller may see. Before its first check-out the call is a `conflict`.
  public var booking: Booking.ID
  /// For gear that was collected in parts. Nil for the latest that was not voided.
  public var handOver: HandOver.ID?

  /// With the booking alone, asks for its latest agreement.
  public init(booking: Booking.ID, handOver: HandOver.ID? = nil) {
    self.booking = booking
    self.handOver = handOver
  }
}
