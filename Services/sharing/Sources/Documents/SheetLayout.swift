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
