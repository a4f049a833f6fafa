import GearbusDatabase

/// How a room's documents and mails look, as far as its staff have set it.
struct DocumentSettingsRecord: Codable, Sendable {
  var paper: DocumentSettings.Paper?
  var logo: StoredFile.ID?
  var replyTo: String?
  var dueSoonHours: Int?
  var texts: [MailTextRecord]?

  init(of room: Room.ID, in transaction: Transaction) throws {
    if let stored: Self = try transaction.record("settings", id: room) { self = stored }
  }

  func save(for room: Room.ID, in transaction: Transaction) throws {
    try transaction.save(self, in: "settings", id: room)
  }

  var dueSoon: Duration { .hours(dueSoonHours ?? 24) }

  func paper(in room: Room) -> DocumentSettings.Paper {
    paper ?? (["USD", "CAD", "MXN"].contains(room.currency.description) ? .letter : .a4)
  }
}

extension DocumentSettings {
  init(_ record: DocumentSettingsRecord, of room: Room) {
    self.init(
      room: room.id, paper: record.paper(in: room), hasLogo: record.logo != nil,
      replyTo: record.replyTo, dueSoonHours: Int(record.dueSoon / .hours(1)),
      texts: MailText.Kind.known.filter { !$0.isForAccounts }.map(record.texts.text))
  }
}
