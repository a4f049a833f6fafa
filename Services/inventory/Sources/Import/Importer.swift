import Foundation
import GearbusDatabase

/// `inventory.import`. The file is read on a lane, and only the writing holds the transaction. A
/// dry run writes to a private copy.
struct Importer: Sendable {
  /// Thrown to undo the transaction and still report.
  private struct Undo: Error {
    let report: ImportReport
  }

  let database: InventoryDatabase
  private let now: @Sendable () -> Timestamp
  private let lane = Lane("an import", queueLimit: 4)
  private let running = Locked<[String: GetImportProgress.Reply]>([:])

  init(database: InventoryDatabase, now: @escaping @Sendable () -> Timestamp) {
    self.database = database
    self.now = now
  }

  func run(_ request: ImportFile, _ call: Call) async throws -> ImportReport {
    guard call.attachments.count == (request.file == nil ? 1 : 0) else {
      throw ServiceError(
        .invalid, "inventory.import needs the file as its one attachment, or else `file`.")
    }
    let job = request.job.map { "\(call.caller.owner) \($0)" }
    let note: @Sendable (GetImportProgress.Reply?) -> Void = { progress in
      if let job { running.withLock { $0[job] = progress } }
    }
    note(.init(done: 0))
    defer { note(nil) }
    let file = try await read(request, call)
    let total = file.tables.reduce(0) { $0 + $1.count }
    let apply: InventoryDatabase.Work<ImportReport> = { wiring in
      let run = ImportRun(
        file, into: try wiring.roomStore.room(request.room), isDryRun: request.dryRun == true
      ) {
        note(.init(done: $0, total: total))
      }
      return try wiring.with(wiring.context.importing).fileImport(run).apply()
    }
    guard request.dryRun != true else {
      return try await database.rehearse(
        request, for: call, copying: Self.rows(for: file, at: now()), apply)
    }
    do {
      return try await database.perform(request, for: call) { wiring in
        let report = try apply(wiring)
        guard report.errors.isEmpty else { throw Undo(report: report) }
        return report
      }
    } catch let undo as Undo {
      return undo.report
    }
  }

  func progress(_ request: GetImportProgress, _ call: Call) throws -> GetImportProgress.Reply {
    try running.withLock { $0["\(call.caller.owner) \(request.job)"] }.orNotFound(
      "job", "names no import that is running here")
  }

  /// A file without loans, bookings or payments needs no bookings that are over.
  private static func rows(for file: ImportedFile, at now: Timestamp) -> [String: SQL] {
    let namesBookings = file.tables.contains {
      [.bookings, .payments].contains($0.content) || $0.gear.contains { !$0.loans.isEmpty }
    }
    return Rehearsal.rows(withBookingsSince: namesBookings ? nil : now - .days(1))
  }

  private func read(_ request: ImportFile, _ call: Call) async throws -> ImportedFile {
    let (setting, data) = try await database.read(request, for: call) { wiring in
      let files = wiring.transaction.files
      let room = try wiring.roomStore.room(request.room)
      let upload = try request.file.map { try files.find($0, for: call.caller) }
      guard upload?.isComplete != false else {
        throw ServiceError(.conflict, field: "file", "has not been uploaded to its end")
      }
      guard upload?.size ?? 0 <= ImportFile.byteLimit else {
        throw ServiceError(
          .tooLarge, field: "file",
          "is larger than \(ImportFile.byteLimit >> 20) MiB. Import it in parts")
      }
      return (
        CellReader.Setting(
          options: request, currency: room.currency, thisYear: wiring.now.day.year),
        try upload.map { try files.contents(of: $0.id) } ?? call.attachments[0]
      )
    }
    return try await lane.run { ImportedFile(data, setting: setting) }
  }
}
