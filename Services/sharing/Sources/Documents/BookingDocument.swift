import Foundation
import GearbusDrawing
import GearbusServiceHost

/// A booking's pick list, quote or receipt.
struct BookingDocument: Sendable {
  let kind: GetDocument.Kind
  let name: String
  let booking: Booking
  let room: Room
  /// Where each model's units are kept.
  let places: [GearModel.ID: [String]]
  let now: Timestamp

  @Sendable func draw(on setup: PageSetup) throws -> Data {
    let flow = PageFlow(title: "\(name) \(booking.number)", created: now, on: setup)
    let showsMoney = kind != .pickList && booking.showsMoney
    flow.addHeading("\(name) no. \(booking.number)", on: setup)
    flow.addDetails(
      of: booking, person: booking.included?.person, in: room, showsMoney: showsMoney)
    flow.addLines(of: booking, showsMoney: showsMoney, hasBoxes: kind == .pickList) { line in
      guard kind == .pickList else { return nil }
      let shelves = line.model.flatMap { places[$0] } ?? []
      let gone = line.quantity - line.quantity(at: .held, .prepped)
      let parts = [
        line.pieces.filter(\.stage.isWaiting).compactMap(\.tag).joined(separator: ", ").nonEmpty.map
        { "Take \($0)" },
        shelves.prefix(5).joined(separator: ", ").nonEmpty.map { "Kept in \($0)" },
        gone > 0 ? "\(gone) no longer to pick" : nil,
      ]
      return parts.compactMap(\.self).joined(separator: " · ").nonEmpty
    }
    if kind == .receipt, showsMoney { addPayments(to: flow) }
    if kind == .pickList { flow.addSection("Notes", booking.notes) }
    return try flow.finish(
      footer:
        "Booking \(booking.number) · \(booking.statusInWords.prefix(40)) · as of \(now.dayAndMinute)"
    )
  }

  private func addPayments(to flow: PageFlow) {
    let format = booking.currency.format
    flow.keepTogether(80)
    flow.addRow("Fees and payments", "", "", style: .label)
    flow.space(4)
    flow.rule(gray: 0.3)
    flow.space(5)
    for entry in booking.included?.entries ?? [] {
      flow.addRow(entry.inWords(in: room), "", format(entry.amount))
      flow.space(4)
    }
    flow.keepTogether(80)
    flow.rule(gray: 0.85)
    flow.space(5)
    for (name, amount) in [
      ("Fees", booking.fees), ("Paid", booking.paid), ("Deposit held", booking.depositHeld),
    ] where amount != 0 {
      flow.addRow(name, "", format(amount))
      flow.space(4)
    }
    flow.addRow(
      booking.balance < 0 ? "Owed to the borrower" : "Still to pay", "",
      format(max(booking.balance, 0 - booking.balance)), style: .total)
  }
}
