import GearbusDatabase

/// Writes the mails about bookings, in the room's own words.
struct BookingMails: Sendable {
  let settings: SettingsStore
  let jobs: JobQueue

  /// Does nothing for a borrower without an address, or where this kind or all mail is off.
  func queue(
    _ kind: MailText.Kind, about booking: Booking, to person: Person?, of room: Room,
    items: [ItemRecord] = [], in transaction: Transaction
  ) throws {
    let global = try settings.current(in: transaction)
    let local = try DocumentSettingsRecord(of: room.id, in: transaction)
    let text = local.texts.text(kind)
    guard let person, let address = person.email, address.isEmailAddress, text.enabled == true,
      global.isOn(.email)
    else { return }
    let gear = booking.gearInWords(onlyOut: kind == .dueSoon || kind == .overdue)
    let words = text.filled(with: [
      "name": person.name, "room": room.name, "number": String(booking.number),
      "from": booking.from.dayAndMinute, "to": booking.to?.dayAndMinute ?? "no set date",
      "total": booking.currency.format(booking.total), "status": booking.statusInWords,
      "gear": gear.joined(separator: "\n"),
    ])
    var mail = MailRecord(
      to: address, from: room.name, subject: words.subject, text: words.body, host: global.host)
    mail.replyTo = local.replyTo
    mail.items = items
    mail.about = [person.id.description]
    if kind == .confirmation || (kind == .cancellation && booking.status == .cancelled) {
      mail.event = .init(event: .init(booking, in: room, naming: false), organizerName: room.name)
    }
    try jobs.add(mail, room: room.id, by: nil, in: transaction)
  }
}
