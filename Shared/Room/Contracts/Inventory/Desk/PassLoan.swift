import GearbusMessaging

/// Passes all that is out on a loan to another borrower, who signs for it. The old loan ends now
/// and is priced for its days so far. The new one is due at the same time, at the new borrower's
/// rates.
public struct PassLoan: InventoryRequest {
  /// The new loan.
  public typealias Reply = Booking
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "inventory.passLoan", access: .desk, effect: .write,
    summary: "Passes a loan from its borrower to another, who signs for it.")
  /// A valid request, which `gear describe` shows.
  public static let example = PassLoan(id: "bkg_1", person: "per_2", signature: .example)
  /// What `gear describe` says about the fields, by field name.
  public static let notes: [String: String] =
    .overriding + .queueing + ["signature": "the new borrower's"]

  /// The loan, which must be out and not overdue.
  public var id: Booking.ID
  /// The new borrower.
  public var person: Person.ID
  /// The new borrower's signature. It is required unless the room has `signatures` off.
  public var signature: Signature?
  /// A reason to go ahead against the room's rules. Only staff may give one; history records it.
  public var override: String?
  /// The version last read, to get `conflict` if it has changed since. Nil skips the check.
  public var version: Int?
  /// When and by whom the step was done, for a client that may send it late or twice.
  public var occasion: Occasion?

  /// Asks to pass one loan on.
  public init(
    id: Booking.ID, person: Person.ID, signature: Signature? = nil, override: String? = nil,
    version: Int? = nil, occasion: Occasion? = nil
  ) {
    self.id = id
    self.person = person
    self.signature = signature
    self.override = override
    self.version = version
    self.occasion = occasion
  }

  /// Throws `invalid`, naming the field, for a bad signature, reason or occasion.
  public func validate() throws {
    try Signature.check(signature)
    try occasion?.validate()
    try Check.reason(override, field: "override")
  }
}
