import GearbusDatabase

/// `inventory.import`. The file is read on a lane, and only the writing holds the transaction.
struct Importer: Sendable {
  /// Thrown to undo the transaction and still report.
  private struct Undo: Error {
    let report: ImportReport
  }

  let database: Database
  private let lane = Lane("an import", queueLimit: 4)

  init(database: Database) { self.database = database }

  func run(_ request: ImportFile, _ call: Call) async throws -> ImportReport {
    guard call.attachments.count == 1, let file = call.attachments.first else {
      throw ServiceError(.invalid, "inventory.import needs the file as its one attachment.")
    }
    let (room, now) = try await database.read {
      (try Ledger($0, caller: call.caller).room(request.room), $0.now)
    }
    let list = try await lane.run {
      GearList(file: file, options: request, currency: room.currency, thisYear: now.day.year)
    }
    do {
      return try await database.write(for: call) { transaction in
        let report = try ImportRun.apply(
          list, to: room.id, in: Ledger(transaction, caller: call.caller))
        guard report.errors.isEmpty, request.dryRun != true else { throw Undo(report: report) }
        return report
      }
    } catch let undo as Undo {
      return undo.report
    }
  }
}
