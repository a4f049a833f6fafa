import Foundation
import GearbusDrawing
import GearbusServiceHost

/// Cards to cut out, each with one invitation or reset link.
struct AccountCards: Sendable {
  let links: [AccountLink]
  let address: String
  let now: Timestamp

  @Sendable func draw(on setup: PageSetup) throws -> Data {
    let layout = SheetLayout(page: setup.paper.size, columns: 2, rows: 5, label: (268, 142))
    return try layout.draw(links, title: "Accounts", at: now, fonts: setup.fonts) {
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
      write(setup.roomName, .label, x: 116, y: &y, lines: 1)
      write(link.name ?? link.username, .total, x: 116, y: &y, lines: 2)
      write("Username: \(link.username)", .small, x: 116, y: &y, lines: 2)
      write(
        "Scan to choose your password. It works once, until \(link.expiresAt.day).", .small, x: 116,
        y: &y, lines: 3)
      write(address + link.path, TextStyle(size: 6, gray: 0.3), x: 11, y: &foot, lines: 2)
    }
  }
}
