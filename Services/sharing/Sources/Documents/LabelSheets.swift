import Foundation
import GearbusDrawing
import GearbusServiceHost

/// Where the labels of a sheet are, in points.
struct SheetLayout {
  var page: (width: Double, height: Double)
  var columns = 1
  var rows = 1
  var label: (width: Double, height: Double)
  /// Between two columns. Rows touch, and the whole is centred on the page.
  var gap = 0.0

  /// Draws each item in its place, starting after `skip` empty ones.
  func draw<Item>(
    _ items: [Item], skip: Int = 0, title: String, at now: Timestamp, fonts: FontLibrary,
    each: (Item, Box, PDFCanvas) throws -> Void
  ) throws -> Data {
    let canvas = PDFCanvas(
      width: page.width, height: page.height, title: title, created: now, fonts: fonts)
    let perPage = columns * rows
    let pitch = label.width + gap
    let left = (page.width - Double(columns) * pitch + gap) / 2
    let top = (page.height - Double(rows) * label.height) / 2
    for (index, item) in zip((skip % perPage)..., items) {
      let place = index % perPage
      if place == 0, index > 0 { canvas.endPage() }
      try each(
        item,
        Box(
          x: left + Double(place % columns) * pitch,
          y: top + Double(place / columns) * label.height, width: label.width, height: label.height),
        canvas)
    }
    canvas.endPage()
    return try canvas.finish()
  }
}

/// Labels for units: a QR code of the bare tag, with the tag, the model and the room beside it.
struct LabelSheets: Sendable {
  let units: [GearUnit]
  let sheet: PrintLabels.Sheet?
  let skip: Int
  let now: Timestamp

  @Sendable func draw(on letterhead: Letterhead) throws -> Data {
    try Self.layout(of: sheet ?? (letterhead.paper == .letter ? .letter30 : .a4With21)).draw(
      units, skip: skip, title: "Labels", at: now, fonts: letterhead.fonts
    ) { unit, box, canvas in
      let side = min(box.height, box.width * 0.46)
      try QRCode(unit.tag).draw(
        x: box.x, y: box.y + (box.height - side) / 2, side: side, margin: 4, on: canvas)
      let width = box.width - side - 5
      let size = max(5, min(13, box.height / 8))
      // A long tag gets smaller type before it gets a second line.
      let tagSize = max(5, min(size * 1.35, width / (0.66 * Double(unit.tag.count))))
      let blocks = [
        (unit.tag, TextStyle(size: tagSize, isBold: true, gray: 0), 3),
        (unit.modelName, TextStyle(size: size, gray: 0), 2),
        (letterhead.name, TextStyle(size: size * 0.8, gray: 0.25), 1),
      ]
      var lines = [TextBlock.Line]()
      var height = 0.0
      for line in blocks.flatMap({
        TextBlock($0, style: $1, width: width, lineLimit: $2, on: canvas).lines
      }) where height + line.height <= box.height - 4 {
        lines.append(line)
        height += line.height
      }
      var y = box.y + (box.height - height) / 2
      for line in lines {
        line.draw(x: box.x + side, y: y)
        y += line.height
      }
    }
  }

  private static func layout(of sheet: PrintLabels.Sheet) -> SheetLayout {
    let inch = 72.0
    let mm = 72 / 25.4
    let letter = Stationery.Paper.letter.size
    let a4 = Stationery.Paper.a4.size
    return switch sheet {
    case .letter30:
      SheetLayout(
        page: letter, columns: 3, rows: 10, label: (2.625 * inch, inch), gap: 0.125 * inch)
    case .letter80:
      SheetLayout(
        page: letter, columns: 4, rows: 20, label: (1.75 * inch, 0.5 * inch), gap: 0.3 * inch)
    case .letter10:
      SheetLayout(
        page: letter, columns: 2, rows: 5, label: (4 * inch, 2 * inch), gap: 0.1875 * inch)
    case .a4With21:
      SheetLayout(page: a4, columns: 3, rows: 7, label: (63.5 * mm, 38.1 * mm), gap: 2.54 * mm)
    case .a4With65:
      SheetLayout(page: a4, columns: 5, rows: 13, label: (38.1 * mm, 21.2 * mm), gap: 2.54 * mm)
    case .roll62: SheetLayout(page: (62 * mm, 29 * mm), label: (59 * mm, 25 * mm))
    default: SheetLayout(page: (2.25 * inch, 1.25 * inch), label: (54 * mm, 28 * mm))
    }
  }
}

/// Cards to cut out, each with one invitation or reset link.
struct AccountCards: Sendable {
  let links: [AccountLink]
  let address: String
  let now: Timestamp

  @Sendable func draw(on letterhead: Letterhead) throws -> Data {
    let layout = SheetLayout(page: letterhead.paper.size, columns: 2, rows: 5, label: (268, 142))
    return try layout.draw(links, title: "Accounts", at: now, fonts: letterhead.fonts) {
      link, box, canvas in
      canvas.frame(box, gray: 0.75)
      try QRCode(address + link.path).draw(
        x: box.x + 2, y: box.y + 4, side: 112, margin: 4, on: canvas)
      func write(_ text: String, _ style: TextStyle, x: Double, y: inout Double, lines: Int) {
        let width = box.width - x - 8
        for line in TextBlock(text, style: style, width: width, lineLimit: lines, on: canvas).lines
        {
          line.draw(x: box.x + x, y: box.y + y)
          y += line.height
        }
      }
      var y = 12.0
      var foot = 117.0
      write(letterhead.name, .label, x: 116, y: &y, lines: 1)
      write(link.name ?? link.username, .total, x: 116, y: &y, lines: 2)
      write("Username: \(link.username)", .small, x: 116, y: &y, lines: 2)
      write(
        "Scan to choose your password. It works once, until \(link.expiresAt.day).", .small, x: 116,
        y: &y, lines: 3)
      write(address + link.path, TextStyle(size: 6, gray: 0.3), x: 11, y: &foot, lines: 2)
    }
  }
}
