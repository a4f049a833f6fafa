import GearbusServiceHost

/// What a borrower was last told about a booking, from which follows what to tell them next.
struct NoticeRecord: Codable, Equatable, Sendable {
  /// The borrower of an overdue loan is reminded this often, this many times.
  private static let overdue = (every: Duration.days(3), times: 4)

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
      ([due - dueSoon] + (0..<Self.overdue.times).map { due + grace + Self.overdue.every * $0 })
      .filter { $0 > remindedUntil ?? now }
    if let last = reminders.last(where: { $0 <= now }) {
      if last >= due || now < due { mails.append(last < due ? .dueSoon : .overdue) }
      remindedUntil = last
    }
    return (mails, reminders.first { $0 > now })
  }
}
