import Foundation
import GearbusDatabase

/// `inventory.import`. The file is read on a lane, and only the writing holds the transaction.
struct Importer: Sendable {
  /// Thrown to undo the transaction and still report.
  private struct Undo: Error {
    let report: ImportReport
  }

  let database: InventoryDatabase
  private let lane = Lane("an import", queueLimit: 4)
  private let running = Locked<[String: GetImportProgress.Reply]>([:])

  init(database: InventoryDatabase) { self.database = database }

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
    do {
      return try await database.perform(request, for: call) { wiring in
        let run = ImportRun(
          file, into: try wiring.roomStore.room(request.room), isDryRun: request.dryRun == true
        ) {
          note(.init(done: $0, total: total))
        }
        let report = try wiring.with(wiring.context.importing).fileImport(run).apply()
        guard report.errors.isEmpty, request.dryRun != true else { throw Undo(report: report) }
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
