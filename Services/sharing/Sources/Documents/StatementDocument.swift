import Foundation
import GearbusDrawing
import GearbusServiceHost

/// A borrower's statement. Charges add to each booking's balance and payments come off it.
struct StatementDocument: Sendable {
  let balance: Balance
  let room: Room
  let since: CalendarDay
  let now: Timestamp

  @Sendable func draw(on setup: PageSetup) throws -> Data {
    let flow = PageFlow(title: "Statement for \(balance.personName)", created: now, on: setup)
    flow.addHeading("Statement", on: setup)
    flow.row(.init(text: balance.personName, style: .total))
    flow.row(
      .init(
        text:
          "All that is open, and what was settled since \(since). Bookings that have not begun are left out.",
        style: .small))
    flow.space(16)
    for booking in balance.bookings { add(booking, to: flow) }
    flow.keepTogether(80)
    let format = balance.currency.format
    flow.addRow(
      balance.owed < 0 ? "Owed to the borrower" : "To pay", "",
      format(max(balance.owed, 0 - balance.owed)), style: .total)
    for (name, amount) in [
      ("Late fees still running, charged at the return", balance.accruingFees),
      ("Deposits held, refundable", balance.depositsHeld),
    ] where amount != 0 {
      flow.space(4)
      flow.addRow(name, "", format(amount))
    }
    if balance.bookings.contains(where: { $0.currency != balance.currency }) {
      flow.space(4)
      flow.row(
        .init(
          text: "Bookings in another currency than \(balance.currency) are not in these sums.",
          style: .small))
    }
    return try flow.finish(footer: "Statement as of \(now.dayAndMinute)")
  }

  private func add(_ booking: Booking, to flow: PageFlow) {
    func addRow(_ text: String, _ amount: Money, style: TextStyle = .body) {
      flow.addRow(text, "", booking.currency.format(amount), style: style)
      flow.space(4)
    }
    flow.keepTogether(70)
    let period = "\(booking.from.day) to \(booking.to?.day.description ?? "no end")"
    flow.addRow(
      "Booking \(booking.number) · \(period) · \(booking.statusInWords)", "", "", style: .label)
    flow.space(4)
    flow.rule(gray: 0.3)
    flow.space(5)
    // A booking that was called off costs only its fees.
    addRow(
      String(booking.gearInWords().joined(separator: ", ").prefix(300)),
      booking.balance + booking.paid - booking.fees)
    for entry in booking.included?.entries ?? []
    where entry.kind != .deposit && entry.kind != .depositRefund {
      addRow(entry.inWords(in: room), entry.kind == .payment ? 0 - entry.amount : entry.amount)
    }
    flow.rule(gray: 0.85)
    flow.space(5)
    addRow("Balance", booking.balance, style: .label)
    flow.space(14)
  }
}
