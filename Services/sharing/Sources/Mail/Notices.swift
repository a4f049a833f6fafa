import GearbusDatabase

/// Decides what a borrower is told about a booking, from what they were told before.
struct Notice: Codable, Equatable, Sendable {
  /// An overdue loan is chased this often, this many times.
  private static let chase = (every: Duration.days(3), times: 4)

  var status: Booking.State?
  var from: Timestamp?
  var to: Timestamp?
  /// Reminders for times up to this one have been sent, or are not to be.
  var remindedUntil: Timestamp?

  /// Takes in the booking as it is now. Returns the mails to send, and when to look again.
  mutating func update(for booking: Booking, grace: Duration, dueSoon: Duration, now: Timestamp)
    -> (mails: [MailText.Kind], next: Timestamp?)
  {
    let wasPromised = status == .confirmed || status == .out
    let hasMoved = from != booking.from || to != booking.to
    var mails: [MailText.Kind] = []
    if booking.importedAt == nil, booking.to.map({ $0 > now }) ?? true {
      // Weekly repeats are confirmed by the mail for the first.
      let isNews =
        wasPromised
        ? hasMoved
        : booking.status == .confirmed
          && (status != nil || booking.series ?? booking.id == booking.id)
      if booking.status == .confirmed || booking.status == .out, isNews {
        mails.append(.confirmation)
      }
      if booking.status == .declined && status != .declined
        || booking.status == .cancelled && status?.isOpen == true
      {
        mails.append(.cancellation)
      }
    }
    // Nobody is reminded of a loan that they have only just taken, nor by an import.
    if status != .out || hasMoved {
      let start = booking.lines.flatMap(\.pieces).compactMap { $0.out?.at }.max() ?? now
      remindedUntil = booking.importedAt ?? (hasMoved && status != nil ? now : start)
    }
    status = booking.status
    from = booking.from
    to = booking.to
    guard booking.status == .out, let due = booking.to else { return (mails, nil) }
    let reminders =
      ([due - dueSoon] + (0..<Self.chase.times).map { due + grace + Self.chase.every * $0 }).filter
    { $0 > remindedUntil ?? now }
    if let last = reminders.last(where: { $0 <= now }) {
      if last >= due || now < due { mails.append(last < due ? .dueSoon : .overdue) }
      remindedUntil = last
    }
    return (mails, reminders.first { $0 > now })
  }
}

/// Writes the mails about bookings.
struct Notices: Sendable {
  let office: Office

  /// Looks at a booking, and queues what its borrower should hear of it.
  func examine(_ id: Booking.ID) async throws -> Courier.Step {
    let booking = try await office.booking(id, including: ["person"])
    let room = try await office.room(booking.room)
    return { transaction in
      var notice: Notice = try transaction.record("notices", id: id) ?? Notice()
      let dueSoon = try RoomStyle(of: room.id, in: transaction).dueSoon
      let (mails, next) = notice.update(
        for: booking, grace: .minutes(room.graceMinutes), dueSoon: dueSoon, now: transaction.now)
      try transaction.save(notice, in: "notices", id: id)
      for kind in mails {
        try queue(kind, about: booking, to: booking.included?.person, in: room, transaction)
      }
      return next.map { .again($0) } ?? .done
    }
  }

  func queue(
    _ kind: MailText.Kind, about booking: Booking, to person: Person?, in room: Room,
    _ transaction: Transaction, items: [Item] = []
  ) throws {
    let site = try office.site(in: transaction)
    let style = try RoomStyle(of: room.id, in: transaction)
    let text = style.texts.text(kind)
    guard let person, let address = person.email, address.isEmailAddress, text.enabled == true,
      site.isOn(.email)
    else { return }
    let words = text.filled(with: [
      "name": person.name, "room": room.name, "number": String(booking.number),
      "from": booking.from.dayAndMinute,
      "to": booking.to?.dayAndMinute ?? "no set date",
      "total": booking.currency.format(booking.total), "status": booking.statusInWords,
      "gear": booking.gearInWords(onlyOut: kind == .dueSoon || kind == .overdue).joined(
        separator: "\n"),
    ])
    var letter = Letter(
      to: address, from: room.name, subject: words.subject, text: words.body, site: site)
    letter.replyTo = style.replyTo
    letter.items = items
    letter.about = [person.id.description]
    if kind == .confirmation || (kind == .cancellation && booking.status == .cancelled) {
      letter.event = .init(event: .init(booking, in: room, naming: false), organizerName: room.name)
    }
    try office.queue(transaction).add(
      .mail(letter), .init(room: room.id, recipient: address, subject: words.subject))
  }
}

extension Booking {
  var statusInWords: String {
    (overdue ? "overdue" : status.name) + (statusReason.map { " (\($0))" } ?? "")
  }

  /// A line for each thing that was asked for, or with `onlyOut` for what has still to come back.
  func gearInWords(onlyOut: Bool = false) -> [String] {
    lines.filter { onlyOut ? $0.quantity(at: .out) > 0 : $0.partOf == nil }.map { line in
      let tags = onlyOut ? line.pieces.filter { $0.stage == .out }.compactMap(\.tag) : []
      return "\(onlyOut ? line.quantity(at: .out) : line.quantity) × \(line.name)"
        + (tags.isEmpty ? "" : " (\(tags.joined(separator: ", ")))")
    }
  }
}
