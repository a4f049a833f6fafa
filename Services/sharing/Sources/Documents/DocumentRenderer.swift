import Foundation
import GearbusDatabase
import GearbusDrawing

/// Draws documents one at a time, with a room's paper size and logo.
struct DocumentRenderer: Sendable {
  let database: Database
  private let lane = Lane("drawing", queueLimit: 64)
  private let fonts = FontLibrary()

  func pdf(
    named name: String, for room: Room, _ draw: @escaping @Sendable (PageSetup) throws -> Data
  ) async throws -> Attachment {
    let (paper, logo) = try await database.read { transaction in
      let settings = try DocumentSettingsRecord(of: room.id, in: transaction)
      return (settings.paper(in: room), try settings.logo.map(transaction.files.contents))
    }
    let data = try await lane.run {
      try draw(
        PageSetup(roomName: room.name, paper: paper, logo: logo.map(Logo.init), fonts: fonts))
    }
    return Attachment(data, named: name, type: Attachment.pdfType)
  }
}
