import GearbusDrawing
import GearbusServiceHost

// What the agreement, the quote, the receipt and the pick list have in common. Every figure is
// printed as it was stored; none is worked out here.
extension PageFlow {
  func addHeading(_ title: String, on setup: PageSetup) {
    let textWidth = setup.logo == nil ? width : width - 160
    if let logo = setup.logo {
      strip(height: 0) { [canvas] box in
        canvas.draw(logo, in: Box(x: box.x + box.width - 150, y: box.y, width: 150, height: 48))
      }
    }
    row(
      Cell(
        text: setup.roomName, style: TextStyle(size: 12, isBold: true, gray: 0.35), width: textWidth
      )
    )
    row(Cell(text: title, style: TextStyle(size: 22, isBold: true), width: textWidth))
    space(14)
  }

  /// Without `person` there is only the borrower's name.
  func addDetails(of booking: Booking, person: Person?, in room: Room, showsMoney: Bool) {
    let columns = [
      [
        ("Borrower", person?.name ?? booking.personName), ("Number", person?.number),
        ("E-mail", person?.email), ("Phone", person?.phone),
      ],
      [
        ("From", booking.from.dayAndMinute), ("Due back", booking.to?.dayAndMinute ?? "Open-ended"),
        ("Time zone", room.timeZone),
        ("Charged for", showsMoney ? counted(booking.chargedDays, "day") : nil),
      ],
    ].map { (facts: [(String, String?)]) in
      facts.compactMap { name, value in value.map { (name, $0) } }
    }
    let faint = TextStyle(size: 10, gray: 0.4)
    let middle = width - 190
    for index in 0..<max(columns[0].count, columns[1].count) {
      let left = columns[0].dropFirst(index).first ?? ("", "")
      let right = columns[1].dropFirst(index).first ?? ("", "")
      row(
        Cell(text: left.0, style: faint, width: 56),
        Cell(text: left.1, style: .body, x: 60, width: middle - 70),
        Cell(text: right.0, style: faint, x: middle, width: 66),
        Cell(text: right.1, style: .body, x: middle + 68, width: 122))
      space(2)
    }
    space(16)
  }

  func addRow(
    _ item: String, _ quantity: String = "", _ amount: String, style: TextStyle = .body,
    indent: Double = 0
  ) {
    var right = style
    right.alignsRight = true
    row(
      Cell(text: item, style: style, x: indent, width: width - 190 - indent),
      Cell(text: quantity, style: right, x: width - 180, width: 60),
      Cell(text: amount, style: right, x: width - 116, width: 116))
  }

  /// With `hasBoxes`, each line has a box to tick in place of its amount.
  func addLines(
    of booking: Booking, showsMoney: Bool, hasBoxes: Bool = false, shownTotal: Money? = nil,
    details: (Booking.Line) -> String?
  ) {
    let headings = { [unowned self] in
      addRow(
        "Equipment", "Quantity", hasBoxes ? "Picked" : showsMoney ? "Amount" : "", style: .label)
      space(4)
      rule(gray: 0.3)
      space(5)
    }
    headings()
    onNewPage = headings
    for line in booking.lines {
      keepTogether(34)
      let indent = line.partOf == nil ? 0.0 : 14
      let amount = showsMoney ? booking.printedAmount(of: line) : nil
      if hasBoxes {
        strip(height: 0) { [canvas] in
          canvas.frame(Box(x: $0.x + $0.width - 12, y: $0.y + 1, width: 11, height: 11), gray: 0.2)
        }
      }
      addRow(
        line.name, String(line.quantity), amount.map(booking.currency.format) ?? "",
        indent: indent)
      if let details = details(line) {
        row(Cell(text: details, style: .small, x: indent, width: width - 190 - indent))
      }
      space(5)
      rule(gray: 0.85)
      space(5)
    }
    onNewPage = nil
    keepTogether(90)
    let difference =
      shownTotal.map { [("To the total shown at signing", $0 - booking.total)] } ?? []
    for (name, amount) in showsMoney ? booking.adjustments + difference : [] {
      addRow(name, "", booking.currency.format(amount))
      space(4)
    }
    // A kit counts by its parts.
    let pieces = booking.lines.reduce(0) { $0 + ($1.kind == .kit ? 0 : $1.quantity) }
    addRow(
      "Total", String(pieces),
      showsMoney ? booking.currency.format(shownTotal ?? booking.total) : "",
      style: .total)
    if showsMoney, booking.deposit > 0 {
      space(4)
      addRow("Deposit, refundable", "", booking.currency.format(booking.deposit))
    }
    space(20)
  }

  func addSection(_ title: String, _ text: String?) {
    guard let text = text?.trimmed.nonEmpty else { return }
    keepTogether(60)
    row(Cell(text: title, style: .label))
    space(4)
    row(Cell(text: text, style: TextStyle(size: 9.5)))
    space(20)
  }
}
