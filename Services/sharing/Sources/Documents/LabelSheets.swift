import Foundation
import GearbusDrawing
import GearbusServiceHost

/// Labels for units: a QR code of the bare tag, with the tag, the model and the room beside it.
struct LabelSheets: Sendable {
  let units: [GearUnit]
  let sheet: PrintLabels.Sheet?
  let skip: Int
  let now: Timestamp

  @Sendable func draw(on setup: PageSetup) throws -> Data {
    try Self.layout(of: sheet ?? (setup.paper == .letter ? .letter30 : .a4With21)).draw(
      units, skip: skip, title: "Labels", at: now, fonts: setup.fonts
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
        (setup.roomName, TextStyle(size: size * 0.8, gray: 0.25), 1),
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
    let letter = DocumentSettings.Paper.letter.size
    let a4 = DocumentSettings.Paper.a4.size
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
