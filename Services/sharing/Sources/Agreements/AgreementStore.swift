import GearbusCrypto
import GearbusDatabase

/// An agreement as it was first drawn.
struct StoredAgreement: Sendable {
  var sha256: String
  var file: Attachment
}

/// The table of agreements, and their files.
struct AgreementStore {
  static let erased = ServiceError(
    .notFound, "This agreement has been erased, along with its borrower's details.")

  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  func has(_ id: HandOver.ID) throws -> Bool {
    try transaction.exists("agreements WHERE hand_over = \(id)")
  }

  /// Nil for one that has not been drawn. One that was erased throws, with its hash.
  func find(_ id: HandOver.ID) throws -> StoredAgreement? {
    try transaction.first("SELECT file, sha256 FROM agreements WHERE hand_over = \(id)") { row in
      let sha256: String = try row["sha256"]
      guard let fileID = try row["file"] as StoredFile.ID? else {
        throw ServiceError(.notFound, Self.erased.message, details: ["sha256": .string(sha256)])
      }
      let file = try transaction.files.find(fileID)
      let data = try transaction.files.contents(of: fileID)
      return StoredAgreement(
        sha256: sha256, file: Attachment(data, named: file.name, type: file.contentType))
    }
  }

  /// Of two that were drawn at once, the first to be stored stays, and is returned to both.
  func add(_ pdf: Attachment, for handOver: HandOver) throws -> StoredAgreement {
    if let first = try find(handOver.id) { return first }
    let sha256 = Digest.sha256(Array(pdf.data)).hex
    let file = try transaction.files.store(pdf.data, named: pdf.name, contentType: pdf.contentType)
    try transaction.run(
      """
      INSERT INTO agreements VALUES (
        \(handOver.id), \(handOver.booking.id), \(handOver.room.id), \(handOver.person.id),
        \(file.id), \(sha256), \(transaction.now))
      """)
    transaction.recordChange("agreement", id: handOver.id, room: handOver.room.id)
    return StoredAgreement(sha256: sha256, file: pdf)
  }

  /// The files go, and each one's hash stays.
  func erase(of booking: Booking.ID) throws {
    let files: [StoredFile.ID?] = try transaction.rows(
      "SELECT file FROM agreements WHERE booking = \(booking)"
    ) { try $0["file"] }
    try transaction.run("UPDATE agreements SET file = NULL WHERE booking = \(booking)")
    for case let file? in files { try transaction.files.delete(file) }
  }
}
