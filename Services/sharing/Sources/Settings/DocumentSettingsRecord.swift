import GearbusDatabase

/// How a room's documents and mails look, as far as its staff have set it.
struct DocumentSettingsRecord: Codable, Sendable {
  fileprivate static let standardDigestHour = 7

  var paper: DocumentSettings.Paper?
  var logo: StoredFile.ID?
  var replyTo: String?
  var dueSoonHours: Int?
  var texts: [MailTextRecord]?
  var staffAddresses: [String]?
  var staffNotices: DocumentSettings.StaffNotices?
  var digestHour: Int?
  var trainingReminderDays: Int?

  init(of room: Room.ID, in transaction: Transaction) throws {
    if let stored: Self = try transaction.record("settings", id: room) { self = stored }
  }

  func save(for room: Room.ID, in transaction: Transaction) throws {
    try transaction.save(self, in: "settings", id: room)
  }

  var dueSoon: Duration { .hours(dueSoonHours ?? 24) }
  var trainingReminder: Duration { .days(trainingReminderDays ?? 30) }

  var staffSchedule: StaffSchedule {
    guard staffAddresses?.isEmpty == false, staffNotices != .off else { return .off }
    return staffNotices == .daily ? .daily(hour: digestHour ?? Self.standardDigestHour) : .atOnce
  }

  func paper(in room: Room) -> DocumentSettings.Paper {
    paper ?? (["USD", "CAD", "MXN"].contains(room.currency.description) ? .letter : .a4)
  }
}

extension DocumentSettings {
  init(_ record: DocumentSettingsRecord, of room: Room) {
    self.init(
      room: room.id, paper: record.paper(in: room), hasLogo: record.logo != nil,
      replyTo: record.replyTo, dueSoonHours: Int(record.dueSoon / .hours(1)),
      texts: MailText.Kind.known.filter { !$0.isForAccounts }.map(record.texts.text),
      staffAddresses: record.staffAddresses ?? [], staffNotices: record.staffNotices ?? .atOnce,
      digestHour: record.digestHour ?? DocumentSettingsRecord.standardDigestHour,
      trainingReminderDays: Int(record.trainingReminder / .days(1)))
  }
}
