import GearbusDatabase

/// Writes the mails about bookings.
struct BookingMails: Sendable {
  let mails: RoomMails

  /// `wasOffer` says that the borrower has had no invitation for calendars that could be taken back.
  func queue(
    _ kind: MailText.Kind, about booking: Booking, to person: Person?, of room: Room,
    items: [ItemRecord] = [], wasOffer: Bool = false, in transaction: Transaction
  ) throws {
    let gear = booking.gearInWords(onlyOut: kind == .dueSoon || kind == .overdue)
    let page = kind == .approvalRequest ? "my-classes" : "booking/\(booking.id)"
    let values = try [
      "number": String(booking.number), "borrower": booking.personName,
      "from": booking.from.dayAndMinute, "to": booking.to?.dayAndMinute ?? "no set date",
      "total": booking.currency.format(booking.total), "status": booking.statusInWords,
      "gear": gear.joined(separator: "\n"), "until": booking.offeredUntil?.dayAndMinute ?? "",
      "link": mails.link(to: page, in: transaction),
    ]
    let isCalledOff = kind == .cancellation && booking.status == .cancelled && !wasOffer
    try mails.queue(kind, to: person, of: room, values: values, in: transaction) { mail in
      mail.items = items
      if person?.id != booking.person { mail.about.append(booking.person.description) }
      if kind == .confirmation || isCalledOff {
        mail.event = .init(event: .init(booking, in: room, naming: false), organizerName: room.name)
      }
    }
  }
}
