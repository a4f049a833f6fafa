import GearbusDatabase

/// Queues the mails that a room sends by itself.
struct RoomMails: Sendable {
  let settings: SettingsStore
  let jobs: JobQueue

  /// The address of a page of the web app, such as `booking/ID`.
  func link(to page: String, in transaction: Transaction) throws -> String {
    try "\(settings.current(in: transaction).address)/#/\(page)"
  }

  /// In the room's own words. Does nothing for somebody without an address, or where this kind or all
  /// mail is off.
  func queue(
    _ kind: MailText.Kind, to person: Person?, of room: Room, values: [String: String],
    in transaction: Transaction, finish: (inout MailRecord) -> Void = { _ in }
  ) throws {
    let text = try DocumentSettingsRecord(of: room.id, in: transaction).texts.text(kind)
    guard let person, let address = person.email, text.enabled == true else { return }
    let words = text.filled(with: values.merging(["name": person.name, "room": room.name]) { $1 })
    try queue(words, to: address, of: room, in: transaction) { mail in
      mail.about = [person.id.description]
      finish(&mail)
    }
  }

  /// Does nothing where all mail is off.
  func queue(
    _ words: (subject: String, body: String), to address: String, of room: Room,
    in transaction: Transaction, finish: (inout MailRecord) -> Void
  ) throws {
    let global = try settings.current(in: transaction)
    guard address.isEmailAddress, global.isOn(.email) else { return }
    var mail = MailRecord(
      to: address, from: room.name, subject: words.subject, text: words.body, host: global.host)
    mail.replyTo = try DocumentSettingsRecord(of: room.id, in: transaction).replyTo
    finish(&mail)
    try jobs.add(mail, room: room.id, by: nil, in: transaction)
  }
}
