import Foundation
import GearbusCrypto
import GearbusDatabase
import GearbusInk

/// Draws each hand-over's agreement once, and from then on gives the same bytes.
struct Agreements: Sendable {
  struct Stored: Sendable {
    var sha256: String
    var file: Attachment
  }

  let office: Office

  func agreement(_ request: GetAgreement, _ call: Call) async throws -> Response<GetAgreement.Reply>
  {
    let (chosen, all) = try await choose(request.handOver, of: request.booking, for: call)
    let stored = try await stored(chosen.id, for: call)
    let reply = GetAgreement.Reply(
      fileName: stored.file.document.fileName, contentType: stored.file.document.contentType,
      sha256: stored.sha256, handOver: chosen.id,
      handOvers: all, voidedAt: chosen.voidedAt)
    return Response(reply, attachments: [stored.file.data])
  }

  /// The hand-over that a caller means. The inventory is asked as them, so that its rule on who sees
  /// a booking is the only one.
  func choose(_ wanted: HandOver.ID?, of booking: Booking.ID, for call: Call) async throws
    -> (chosen: (id: HandOver.ID, voidedAt: Timestamp?), all: [HandOver.ID])
  {
    let handOvers = try await office.inventory.items(
      ListHandOvers(booking: booking, kind: .out), options: call.asCaller
    )
    .reduce(into: []) { $0.append((id: $1.id, voidedAt: $1.voidedAt)) }
    guard let id = wanted ?? handOvers.last(where: { $0.voidedAt == nil })?.id else {
      throw ServiceError(
        .conflict, field: "booking",
        handOvers.isEmpty
          ? "has not been checked out, so nothing is signed yet"
          : "has only hand-overs that were voided")
    }
    return (
      try handOvers.first { $0.id == id }.orNotFound("handOver", "is not one of this booking's"),
      handOvers.map(\.id)
    )
  }

  /// One that is asked for before the feed has brought it here is drawn there and then.
  func stored(_ id: HandOver.ID, for call: Call?) async throws -> Stored {
    if let found = try await office.database.read({ try Self.find(id, in: $0) }) { return found }
    return try await drawOnce(handOver(id, for: call))
  }

  /// The job for a hand-over that the feed has shown. While smoothing is down it fails, and is tried again.
  func drawAndMail(_ id: HandOver.ID) async throws -> Courier.Step {
    let handOver = try await handOver(id, for: nil)
    guard handOver.kind == .out else { return { _ in .done } }
    _ = try await drawOnce(handOver)
    return { transaction in
      guard handOver.voidedAt == nil else { return .done }
      try Notices(office: office).queue(
        .agreement, about: handOver.booking, to: handOver.person, in: handOver.room, transaction,
        items: [.agreement(id, of: handOver.booking.id)])
      return .done
    }
  }

  private func handOver(_ id: HandOver.ID, for call: Call?) async throws -> HandOver {
    let handOver = try await office.inventory.call(
      ListHandOvers(id: id), options: call?.asCaller ?? .init()
    ).items.first
      .orNotFound("handOver", "is not on record")
    guard handOver.person.erasedAt == nil else { throw Self.erased }
    return handOver
  }

  /// The feed and the desk ask for a new one at the same moment, and share one drawing.
  private func drawOnce(_ handOver: HandOver) async throws -> Stored {
    let drawing = office.agreementsInHand.withLock { inHand in
      let drawing =
        inHand[handOver.id]
        ?? Task.detached {
          defer { office.agreementsInHand.withLock { $0[handOver.id] = nil } }
          if let found = try await office.database.read({ try Self.find(handOver.id, in: $0) }) {
            return found
          }
          return try await drawAndStore(handOver)
        }
      inHand[handOver.id] = drawing
      return drawing
    }
    return try await drawing.value
  }

  private func drawAndStore(_ handOver: HandOver) async throws -> Stored {
    let strokes = handOver.signature?.strokes ?? []
    let paths =
      try await strokes.isEmpty
      ? [] : office.smoothing.call(Smooth(strokes: strokes)).paths.compactMap(InkPath.init(svg:))
    guard paths.count == strokes.count else {
      throw ServiceError(.internal, "The smoothing service did not give a path for every stroke.")
    }
    let document = AgreementDocument(
      handOver: handOver, signature: zip(strokes, paths).map(SmoothedStroke.init))
    let pdf = try await office.draw(for: handOver.room, document.draw)
    let stored = Stored(
      sha256: Digest.sha256(Array(pdf)).hex,
      file: Attachment(pdf, named: document.fileName, type: Documents.pdf))
    return try await office.database.write { transaction in
      // Of two that drew it at once, the first to store it wins.
      if let first = try Self.find(handOver.id, in: transaction) { return first }
      let file = try transaction.files.store(
        pdf, named: document.fileName, contentType: Documents.pdf)
      try transaction.run(
        """
        INSERT INTO agreements VALUES (
          \(handOver.id), \(handOver.booking.id), \(handOver.room.id), \(handOver.person.id), \(file.id), \(stored.sha256), \(transaction.now))
        """)
      transaction.recordChange("agreement", id: handOver.id, room: handOver.room.id)
      return stored
    }
  }

  private static let erased = ServiceError(
    .notFound, "This agreement has been erased, along with its borrower's details.")

  private static func find(_ id: HandOver.ID, in transaction: Transaction) throws -> Stored? {
    try transaction.first("SELECT file, sha256 FROM agreements WHERE hand_over = \(id)") { row in
      guard let file = try (row["file"] as StoredFile.ID?).map({ try transaction.files.find($0) })
      else {
        throw ServiceError(
          .notFound, erased.message, details: ["sha256": .string(try row["sha256"])])
      }
      return try Stored(
        sha256: row["sha256"],
        file: Attachment(
          transaction.files.contents(of: file.id), named: file.name, type: file.contentType))
    }
  }
}
