import GearbusDatabase

/// Reminds the holder of a training record once before it lapses.
struct TrainingReminders: Sendable {
  let inventory: any InventoryService
  let mails: RoomMails

  /// The record is read again when its time comes, so one that was renewed or taken back is let be.
  func examine(_ id: TrainingRecord.ID) async throws -> JobCompletion {
    guard let record = try await inventory.call(ListTrainingRecords(id: id)).items.first,
      let until = record.until
    else { return { _ in .done } }
    let person = try await inventory.person(record.person)
    let room = try await inventory.room(record.room)
    return { transaction in
      let due = try until - DocumentSettingsRecord(of: room.id, in: transaction).trainingReminder
      guard due <= transaction.now else { return .again(due) }
      guard until > transaction.now, person?.archived == false,
        try MailedStore(transaction).isNew(
          String(until.millisecondsSince1970), for: id, of: record.person)
      else { return .done }
      let end =
        record.lastDay == until.day ? until.dayAndMinute : record.lastDay.map { "the end of \($0)" }
      try mails.queue(
        .trainingLapsing, to: person, of: room,
        values: ["training": record.training, "until": end ?? ""], in: transaction)
      return .done
    }
  }
}
