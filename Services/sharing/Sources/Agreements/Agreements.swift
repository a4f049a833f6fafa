import Foundation
import GearbusCrypto
import GearbusDatabase
import GearbusDrawing
import GearbusInk

/// Draws each hand-over's agreement once, and from then on gives the same bytes.
struct Agreements: Sendable {
  private struct Stored: Sendable {
    var fileName: String
    var sha256: String
    var pdf: Data
  }

  private static let contentType = "application/pdf"

  let database: Database
  let inventory: any InventoryService
  let smoothing: any SmoothingService
  private let lane = Lane("drawing", queueLimit: 64)
  private let fonts = FontLibrary()

  init(database: Database, inventory: any InventoryService, smoothing: any SmoothingService) {
    self.database = database
    self.inventory = inventory
    self.smoothing = smoothing
  }

  func agreement(_ request: GetAgreement, _ call: Call) async throws -> Response<GetAgreement.Reply>
  {
    // Asked as the caller, so that inventory's rule on who sees a booking is the only one.
    let handOvers = try await inventory.items(
      ListHandOvers(booking: request.booking, kind: .out), options: call.asCaller
    )
    .reduce(into: []) { $0.append((id: $1.id, voidedAt: $1.voidedAt)) }
    let ids = handOvers.map(\.id)
    guard let id = request.handOver ?? handOvers.last(where: { $0.voidedAt == nil })?.id else {
      throw ServiceError(
        .conflict, field: "booking",
        ids.isEmpty
          ? "has not been checked out, so nothing is signed yet"
          : "has only hand-overs that were voided")
    }
    guard ids.contains(id) else {
      throw ServiceError(.notFound, field: "handOver", "is not one of this booking's")
    }
    let stored =
      if let found = try await database.read({ try Self.find(id, in: $0) }) { found } else {
        try await drawAndStore(id, of: request.booking, for: call)
      }
    let reply = GetAgreement.Reply(
      fileName: stored.fileName, contentType: Self.contentType, sha256: stored.sha256, handOver: id,
      handOvers: ids, voidedAt: handOvers.first { $0.id == id }?.voidedAt)
    return Response(reply, attachments: [stored.pdf])
  }

  private func drawAndStore(_ id: HandOver.ID, of booking: Booking.ID, for call: Call) async throws
    -> Stored
  {
    let page = try await inventory.call(
      ListHandOvers(booking: booking, id: id), options: call.asCaller)
    guard let handOver = page.items.first else {
      throw ServiceError(.notFound, "This hand-over is not on record.")
    }
    let strokes = handOver.signature?.strokes ?? []
    let paths =
      try await strokes.isEmpty
      ? [] : smoothing.call(Smooth(strokes: strokes)).paths.compactMap(InkPath.init(svg:))
    guard paths.count == strokes.count else {
      throw ServiceError(.internal, "The smoothing service did not give a path for every stroke.")
    }
    let document = AgreementDocument(
      handOver: handOver, signature: zip(strokes, paths).map(SmoothedStroke.init))
    let pdf = try await lane.run { try document.draw(fonts: fonts) }
    return try await database.write { transaction in
      // Of two calls that drew it at once, the first to store it wins.
      if let first = try Self.find(id, in: transaction) { return first }
      let stored = Stored(
        fileName: document.fileName, sha256: Digest.sha256(Array(pdf)).hex, pdf: pdf)
      let file = try transaction.files.store(
        pdf, named: stored.fileName, contentType: Self.contentType)
      try transaction.run(
        """
        INSERT INTO agreements VALUES (
          \(id), \(booking), \(handOver.room.id), \(handOver.person.id), \(file.id), \(stored.sha256),
          \(transaction.now))
        """)
      transaction.recordChange("agreement", id: id, room: handOver.room.id)
      return stored
    }
  }

  private static func find(_ id: HandOver.ID, in transaction: Transaction) throws -> Stored? {
    try transaction.first("SELECT file, sha256 FROM agreements WHERE hand_over = \(id)") { row in
      let file = try transaction.files.find(row["file"])
      return try Stored(
        fileName: file.name, sha256: row["sha256"], pdf: transaction.files.contents(of: file.id))
    }
  }
}
