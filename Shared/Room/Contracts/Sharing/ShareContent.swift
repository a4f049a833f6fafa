import GearbusInk
import GearbusMessaging

/// Something to share. Nobody can share what they may not read.
public struct ShareContent: Codable, Hashable, Sendable {
  /// What is shared, and so which other field is needed.
  public struct Kind: OpenEnum {
    /// With `text`.
    public static let text = Kind(name: "text")
    /// With `file`, which was uploaded to the sharing service.
    public static let file = Kind(name: "file")
    /// With `strokes`, which are smoothed.
    public static let drawing = Kind(name: "drawing")
    /// With `booking`. A link shows it as it is when opened.
    public static let booking = Kind(name: "booking")
    /// With `booking`, and `handOver` for another than the latest.
    public static let agreement = Kind(name: "agreement")
    /// With `person` or `model`. With neither it is the room's, or a member's own.
    public static let calendar = Kind(name: "calendar")
    /// The values that this release knows. A later release may send others.
    public static let known = [text, file, drawing, booking, agreement, calendar]

    /// The value as it is written in JSON.
    public let name: String

    /// Wraps a name, whether or not this release knows it.
    public init(name: String) { self.name = name }
  }

  /// The longest `text`, in Unicode code points.
  public static let textLimit = 100_000

  /// Decides which of the other fields are read.
  public var kind: Kind
  /// Plain text, shown as it is written.
  public var text: String?
  /// An upload that is complete. A link to it lasts 90 days at most.
  public var file: StoredFile.ID?
  /// Raw pen input, with at least one point.
  public var strokes: [Stroke]?
  /// For a booking or its agreement.
  public var booking: Booking.ID?
  /// Which of the booking's agreements. Nil for the latest that was not voided.
  public var handOver: HandOver.ID?
  /// For a calendar of one borrower's bookings.
  public var person: Person.ID?
  /// For a calendar of one model's bookings, which is for the desk.
  public var model: GearModel.ID?

  /// Give the field that `kind` needs, and leave the others out.
  public init(
    kind: Kind, text: String? = nil, file: StoredFile.ID? = nil, strokes: [Stroke]? = nil,
    booking: Booking.ID? = nil, handOver: HandOver.ID? = nil, person: Person.ID? = nil,
    model: GearModel.ID? = nil
  ) {
    self.kind = kind
    self.text = text
    self.file = file
    self.strokes = strokes
    self.booking = booking
    self.handOver = handOver
    self.person = person
    self.model = model
  }

  func check(prefix: String) throws {
    try Check.known(kind, field: prefix + "kind")
    try Check.text(text, field: prefix + "text", maxLength: Self.textLimit)
    if let strokes {
      try Check.ink(strokes, pointLimit: Signature.pointLimit, field: prefix + "strokes")
    }
    let needs: [Kind: (field: String, isGiven: Bool)] = [
      .text: ("text", text?.isEmpty == false), .file: ("file", file != nil),
      .booking: ("booking", booking != nil),
      .drawing: ("strokes", strokes?.contains { !$0.isEmpty } == true),
      .agreement: ("booking", booking != nil),
    ]
    if let need = needs[kind], !need.isGiven {
      throw ServiceError.invalid(field: prefix + need.field, "is needed to share a \(kind)")
    }
    guard person == nil || model == nil else {
      throw ServiceError.invalid(field: prefix + "model", "cannot go with `person`")
    }
  }
}
