import Foundation
import GearbusDrawing
import GearbusInk
import GearbusServiceHost

/// The loan agreement. Every figure on it is printed as it was stored; none is worked out here.
struct AgreementDocument: Sendable {
  private typealias Cell = PageFlow.Cell

  private static let body = TextStyle(size: 10)
  private static let label = TextStyle(size: 8.5, isBold: true, gray: 0.4)
  private static let small = TextStyle(size: 8.5, gray: 0.35)

  let handOver: HandOver
  let signature: [SmoothedStroke]

  private var booking: Booking { handOver.booking }
  private var showsMoney: Bool { booking.showsMoney }

  var fileName: String {
    "agreement-\(booking.number)\(handOver.sequence > 1 ? "-\(handOver.sequence)" : "").pdf"
  }

  func draw(fonts: FontLibrary) throws -> Data {
    let flow = PageFlow(
      title: "Loan agreement \(booking.number)", created: handOver.at, fonts: fonts)
    addHeading(to: flow)
    addParticulars(to: flow)
    addLines(to: flow)
    addTerms(to: flow)
    addSignature(to: flow)
    return try flow.finish(footer: "Booking \(booking.number) · \(handOver.id)")
  }

  private func addHeading(to flow: PageFlow) {
    let part = handOver.sequence > 1 ? ", hand-over \(handOver.sequence)" : ""
    flow.row(Cell(text: handOver.room.name, style: TextStyle(size: 12, isBold: true, gray: 0.35)))
    flow.row(
      Cell(
        text: "Loan agreement no. \(booking.number)\(part)",
        style: TextStyle(size: 22, isBold: true)))
    flow.space(14)
  }

  private func addParticulars(to flow: PageFlow) {
    let person = handOver.person
    let columns = [
      [
        ("Borrower", person.name), ("Number", person.number), ("E-mail", person.email),
        ("Phone", person.phone),
      ],
      [
        ("From", booking.from.dayAndMinute), ("Due back", booking.to?.dayAndMinute ?? "Open-ended"),
        ("Time zone", handOver.room.timeZone),
        ("Charged for", showsMoney ? counted(booking.chargedDays, "day") : nil),
      ],
    ].map { (facts: [(String, String?)]) in
      facts.compactMap { name, value in value.map { (name, $0) } }
    }
    let (faint, middle) = (TextStyle(size: 10, gray: 0.4), PageFlow.width - 190)
    for index in 0..<max(columns[0].count, columns[1].count) {
      let (left, right) = (
        columns[0].dropFirst(index).first ?? ("", ""), columns[1].dropFirst(index).first ?? ("", "")
      )
      flow.row(
        Cell(text: left.0, style: faint, width: 56),
        Cell(text: left.1, style: Self.body, x: 60, width: middle - 70),
        Cell(text: right.0, style: faint, x: middle, width: 66),
        Cell(text: right.1, style: Self.body, x: middle + 68, width: 122))
      flow.space(2)
    }
    flow.space(16)
  }

  private func addLines(to flow: PageFlow) {
    let itemWidth = PageFlow.width - 190
    func row(
      _ item: String, _ quantity: String, _ amount: String, style: TextStyle, indent: Double = 0
    ) {
      var right = style
      right.alignsRight = true
      flow.row(
        Cell(text: item, style: style, x: indent, width: itemWidth - indent),
        Cell(text: quantity, style: right, x: itemWidth + 10, width: 60),
        Cell(text: amount, style: right, x: PageFlow.width - 116, width: 116))
    }
    func headings() {
      row("Equipment", "Quantity", showsMoney ? "Amount" : "", style: Self.label)
      flow.space(4)
      flow.rule(gray: 0.3)
      flow.space(5)
    }
    headings()
    flow.onNewPage = headings
    for line in booking.lines {
      flow.keepTogether(34)
      let (indent, isPriced) = (
        line.partOf == nil ? 0.0 : 14, showsMoney && (line.partOf == nil || line.amount > 0)
      )
      row(
        line.name, String(line.quantity), isPriced ? booking.currency.format(line.amount) : "",
        style: Self.body, indent: indent)
      if let details = details(of: line) {
        flow.row(Cell(text: details, style: Self.small, x: indent, width: itemWidth - indent))
      }
      flow.space(5)
      flow.rule(gray: 0.85)
      flow.space(5)
    }
    flow.onNewPage = nil
    flow.keepTogether(90)
    for (name, amount) in booking.adjustments {
      row(name, "", booking.currency.format(amount), style: Self.body)
      flow.space(4)
    }
    // A kit counts by its parts.
    let pieces = booking.lines.reduce(0) { $0 + ($1.kind == .kit ? 0 : $1.quantity) }
    row(
      "Total", String(pieces), showsMoney ? booking.currency.format(booking.total) : "",
      style: TextStyle(size: 11, isBold: true))
    if booking.deposit > 0 {
      flow.space(4)
      row("Deposit, refundable", "", booking.currency.format(booking.deposit), style: Self.body)
    }
    flow.space(20)
  }

  /// Says what is signed for here, so that nobody is held to gear which they did not take.
  private func details(of line: Booking.Line) -> String? {
    let handed = Set(handOver.tags)
    let (now, others) = (
      line.tags.filter(handed.contains), line.tags.filter { !handed.contains($0) }
    )
    let (waiting, returned) = (
      line.kind == .space ? 0 : line.quantity(at: .held, .prepped, .released),
      line.quantity(at: .in, .shelved)
    )
    let parts = [
      now.isEmpty ? nil : "Handed over: \(now.joined(separator: ", "))",
      others.isEmpty ? nil : "Also on this booking: \(others.joined(separator: ", "))",
      returned > 0 ? "\(returned) already returned" : nil,
      waiting > 0 ? "\(waiting) not collected yet" : nil,
    ]
    return parts.compactMap(\.self).joined(separator: " · ").nonEmpty
  }

  private func addTerms(to flow: PageFlow) {
    guard let terms = handOver.room.terms.trimmed.nonEmpty else { return }
    // A signature should not stand on a page by itself, so short terms go with it.
    flow.keepTogether(terms.count < 400 ? 230 : 60)
    flow.row(Cell(text: "Terms", style: Self.label))
    flow.space(4)
    flow.row(Cell(text: terms, style: TextStyle(size: 9.5)))
    flow.space(20)
  }

  private func addSignature(to flow: PageFlow) {
    flow.keepTogether(150)
    flow.row(Cell(text: "Borrower's signature", style: Self.label))
    // The pen is as wide on paper however large the pad was, and a tiny mark is not blown up.
    let size =
      InkPath.bounds(of: signature.map(\.path)).map { $0.max - $0.min } ?? InkVector(x: 0, y: 0)
    let scale = min(266 / max(size.x, 1), 80 / max(size.y, 1), 2)
    let ink = InkPicture(signature, pen: Pen(width: 1.3 / scale, color: .blue)).scaled(by: scale)
    flow.strip(height: 92) { [canvas = flow.canvas] box in
      canvas.draw(ink, x: box.x + 6, y: box.y + 88 - ink.size.y)
    }
    flow.rule(gray: 0.3, width: 280)
    flow.space(4)
    flow.row(Cell(text: handOver.person.name, style: Self.body))
    flow.row(
      Cell(
        text:
          "\(signature.isEmpty ? "No signature was taken ·" : "Signed") \(handOver.at.dayAndMinute) · Handed over by \(handOver.staff)",
        style: Self.small))
  }
}
