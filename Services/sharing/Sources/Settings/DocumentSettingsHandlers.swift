import GearbusDatabase
import GearbusDrawing

/// Shows and changes a room's paper size, logo, mail texts and notices.
struct DocumentSettingsHandlers: Sendable {
  let database: Database
  let inventory: any InventoryService
  let jobs: JobQueue
  private let lane = Lane("a logo", queueLimit: 8)

  func show(_ request: GetDocumentSettings, _ call: Call) async throws -> DocumentSettings {
    let room = try await room(request.room, forStaff: call)
    return try await database.read {
      DocumentSettings(try DocumentSettingsRecord(of: room.id, in: $0), of: room)
    }
  }

  func update(_ request: UpdateDocumentSettings, _ call: Call) async throws -> DocumentSettings {
    try await change(request.room, for: call) { record, room, transaction in
      record.paper = request.paper ?? record.paper
      record.dueSoonHours = request.dueSoonHours ?? record.dueSoonHours
      record.replyTo.edit(request.replyTo)
      record.texts.edit(request.texts)
      try editNotices(&record, of: room, as: request, in: transaction)
    }
  }

  func setLogo(_ request: SetLogo, _ call: Call) async throws -> DocumentSettings {
    guard call.attachments.count <= 1, call.attachments.first?.count ?? 0 <= SetLogo.byteLimit
    else {
      throw ServiceError(
        .tooLarge, "The logo is one attachment of at most \(SetLogo.byteLimit >> 20) MiB.")
    }
    let picture = try await lane.run { try call.attachments.first.map { try Logo($0).compact() } }
    return try await change(request.room, for: call) { record, _, transaction in
      let files = transaction.files
      if let old = record.logo { try files.delete(old) }
      record.logo = try picture.map {
        try files.store($0, named: "logo", contentType: "application/octet-stream").id
      }
    }
  }

  /// Wakes the jobs that wait for a time which these settings decide.
  private func editNotices(
    _ record: inout DocumentSettingsRecord, of room: Room.ID, as request: UpdateDocumentSettings,
    in transaction: Transaction
  ) throws {
    let before = record
    if let addresses = request.staffAddresses {
      var seen = Set<String>()
      record.staffAddresses = addresses.map(\.trimmed).filter {
        seen.insert($0.lowercased()).inserted
      }
    }
    record.staffNotices = request.staffNotices ?? record.staffNotices
    record.digestHour = request.digestHour ?? record.digestHour
    record.trainingReminderDays = request.trainingReminderDays ?? record.trainingReminderDays
    if record.staffSchedule != before.staffSchedule {
      try jobs.add(.staffNotices(room), about: room, in: room, transaction)
    }
    if record.trainingReminder != before.trainingReminder {
      try jobs.makeDue(lane: Job.trainingLane, in: transaction)
    }
  }

  private func change(
    _ id: Room.ID?, for call: Call,
    _ edit: @escaping @Sendable (inout DocumentSettingsRecord, Room.ID, Transaction) throws -> Void
  ) async throws -> DocumentSettings {
    let room = try await room(id, forStaff: call)
    return try await database.write(for: call) { transaction in
      var record = try DocumentSettingsRecord(of: room.id, in: transaction)
      try edit(&record, room.id, transaction)
      try record.save(for: room.id, in: transaction)
      return DocumentSettings(record, of: room)
    }
  }

  private func room(_ id: Room.ID?, forStaff call: Call) async throws -> Room {
    let room = try await inventory.room(id)
    guard try call.caller.requireUser().role(in: room.id).includes(.staff) else {
      throw ServiceError(.forbidden, "\(call.route.name) is for the staff of this room.")
    }
    return room
  }
}
