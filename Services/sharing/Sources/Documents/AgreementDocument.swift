import Foundation
import GearbusDrawing
import GearbusInk
import GearbusServiceHost

/// The loan agreement, from what was frozen at its hand-over.
struct AgreementDocument: Sendable {
  private typealias Cell = PageFlow.Cell

  let handOver: HandOver
  let signature: [SmoothedStroke]

  private var booking: Booking { handOver.booking }

  var fileName: String {
    "agreement-\(booking.number)\(handOver.sequence > 1 ? "-\(handOver.sequence)" : "").pdf"
  }

  @Sendable func draw(on setup: PageSetup) throws -> Data {
    let flow = PageFlow(
      title: "Loan agreement \(booking.number)", created: handOver.at, on: setup)
    let part = handOver.sequence > 1 ? ", hand-over \(handOver.sequence)" : ""
    flow.addHeading("Loan agreement no. \(booking.number)\(part)", on: setup)
    flow.addDetails(
      of: booking, person: handOver.person, in: handOver.room, showsMoney: booking.showsMoney)
    flow.addLines(
      of: booking, showsMoney: booking.showsMoney || handOver.shownTotal != nil,
      shownTotal: handOver.shownTotal, details: details)
    // A signature should not stand on a page by itself, so short terms go with it.
    if handOver.room.terms.count < 400 { flow.keepTogether(230) }
    flow.addSection("Terms", handOver.room.terms)
    addSignature(to: flow)
    return try flow.finish(footer: "Booking \(booking.number) · \(handOver.id)")
  }

  /// Says what is signed for here, so that nobody is held to gear which they did not take.
  private func details(of line: Booking.Line) -> String? {
    let handed = Set(handOver.tags)
    let now = line.tags.filter(handed.contains)
    let others = line.tags.filter { !handed.contains($0) }
    let waiting = line.kind == .space ? 0 : line.quantity(at: .held, .prepped, .released)
    let returned = line.quantity(at: .in, .shelved)
    let parts = [
      now.isEmpty ? nil : "Handed over: \(now.joined(separator: ", "))",
      others.isEmpty ? nil : "Also on this booking: \(others.joined(separator: ", "))",
      returned > 0 ? "\(returned) already returned" : nil,
      waiting > 0 ? "\(waiting) not collected yet" : nil,
    ]
    return parts.compactMap(\.self).joined(separator: " · ").nonEmpty
  }

  private func addSignature(to flow: PageFlow) {
    flow.keepTogether(150)
    flow.row(
      Cell(
        text: handOver.collectedBy == nil ? "Borrower's signature" : "Signature, for the borrower",
        style: .label))
    if let words = handOver.signature?.typedName
      ?? (isWitnessed ? "Agreed before \(handOver.staff)" : nil)
    {
      flow.space(40)
      flow.row(Cell(text: words, style: TextStyle(size: 16), x: 6, width: 400))
      flow.space(6)
    } else {
      addInk(to: flow)
    }
    flow.rule(gray: 0.3, width: 280)
    flow.space(4)
    flow.row(
      Cell(
        text: handOver.collectedBy.map { "\($0.name), for \(handOver.person.name)" }
          ?? handOver.person.name, style: .body))
    let how =
      if handOver.signature?.typedName != nil {
        "Name typed in place of a signature,"
      } else if isWitnessed {
        "Not signed: witnessed by the worker,"
      } else { signature.isEmpty ? "No signature was taken ·" : "Signed" }
    let parts = [
      "\(how) \(handOver.at.dayAndMinute)", "Handed over by \(handOver.staff)",
      handOver.enteredAt.map { "Entered later, on \($0.dayAndMinute)" }
        ?? handOver.receivedAt.map { "Recorded offline, and received \($0.dayAndMinute)" },
    ]
    flow.row(Cell(text: parts.compactMap(\.self).joined(separator: " · "), style: .small))
  }

  private var isWitnessed: Bool { handOver.signature?.witnessed == true }

  /// The pen is as wide on paper however large the pad was, and a tiny mark is not blown up.
  private func addInk(to flow: PageFlow) {
    let size =
      InkPath.bounds(of: signature.map(\.path)).map { $0.max - $0.min } ?? InkVector(x: 0, y: 0)
    let scale = min(266 / max(size.x, 1), 80 / max(size.y, 1), 2)
    let ink = InkPicture(signature, pen: Pen(width: 1.3 / scale, color: .blue)).scaled(by: scale)
    flow.strip(height: 92) { [canvas = flow.canvas] box in
      canvas.draw(ink, x: box.x + 6, y: box.y + 88 - ink.size.y)
    }
  }
}
