import Foundation
import GearbusDrawing
import GearbusServiceHost

/// Lays strips of content down pages. Nothing is drawn until the end, when the pages are counted.
final class PageFlow {
  /// Text in a column. `x` is from the left margin.
  struct Cell {
    var text: String
    var style: TextStyle
    var x = 0.0
    /// To the right margin if nil.
    var width: Double?
  }

  private static let margin = 54.0

  let width: Double
  private let bottom: Double

  let canvas: PDFCanvas
  /// Starts each new page, such as with a table's headings.
  var onNewPage: (() -> Void)?
  private var pages: [[() -> Void]] = [[]]
  private var y = margin

  init(title: String, created: Timestamp, on setup: PageSetup) {
    let page = setup.paper.size
    width = page.width - 2 * Self.margin
    bottom = page.height - 66
    canvas = PDFCanvas(
      width: page.width, height: page.height, title: title, created: created,
      fonts: setup.fonts)
  }

  func space(_ height: Double) { y += height }

  /// Goes to a new page unless this one has `height` left.
  func keepTogether(_ height: Double) {
    guard y + height > bottom else { return }
    pages.append([])
    y = Self.margin
    onNewPage?()
  }

  func strip(height: Double, _ draw: @escaping (Box) -> Void) {
    keepTogether(height)
    let box = Box(x: Self.margin, y: y, width: width, height: height)
    pages[pages.count - 1].append { draw(box) }
    y += height
  }

  func rule(gray: Double, width: Double? = nil) {
    let canvas = canvas
    let y = y
    let width = width ?? self.width
    pages[pages.count - 1].append { canvas.rule(x: Self.margin, y: y, width: width, gray: gray) }
  }

  /// Cells side by side. A short row stays on one page, and a long one breaks between lines.
  func row(_ cells: Cell...) {
    let columns = cells.filter { !$0.text.isEmpty }.map {
      (
        x: $0.x,
        lines: TextBlock($0.text, style: $0.style, width: $0.width ?? width - $0.x, on: canvas)
          .lines
      )
    }
    let strips = (0..<(columns.map(\.lines.count).max() ?? 0)).map { index in
      columns.filter { index < $0.lines.count }.map { (x: $0.x, line: $0.lines[index]) }
    }
    let heights = strips.map { $0.map(\.line.height).max() ?? 0 }
    keepTogether(heights.prefix(3).reduce(0, +))
    for (lines, height) in zip(strips, heights) {
      strip(height: height) { box in for (x, line) in lines { line.draw(x: box.x + x, y: box.y) } }
    }
  }

  func finish(footer: String) throws -> Data {
    onNewPage = nil
    for (index, page) in pages.enumerated() {
      for draw in page { draw() }
      for (text, alignsRight) in [(footer, false), ("Page \(index + 1) of \(pages.count)", true)] {
        let style = TextStyle(size: 8, gray: 0.45, alignsRight: alignsRight)
        TextBlock(text, style: style, width: width, on: canvas).lines.first?.draw(
          x: Self.margin, y: bottom + 20)
      }
      canvas.endPage()
    }
    return try canvas.finish()
  }
}
