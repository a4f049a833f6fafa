import CGearbusQREncode
import GearbusDrawing
import GearbusServiceHost

/// A text as a QR code, by libqrencode.
struct QRCode: Sendable {
  /// True where it is dark, row by row.
  let modules: [[Bool]]

  init(_ text: String) throws {
    let bytes = Array(text.utf8)
    guard let code = QRcode_encodeData(Int32(bytes.count), bytes, 0, QR_ECLEVEL_M) else {
      throw ServiceError(.tooLarge, "\(text.quoted) is too long for a QR code.")
    }
    defer { QRcode_free(code) }
    let width = Int(code.pointee.width)
    modules = (0..<width).map { y in (0..<width).map { code.pointee.data[y * width + $0] & 1 == 1 }
    }
  }

  /// From the top, with 1 for a dark module.
  var rows: [String] { modules.map { String($0.map { $0 ? "1" : "0" }) } }

  /// Draws it in a square, with `margin` modules of that left white on each side.
  func draw(x: Double, y: Double, side: Double, margin: Int, on canvas: PDFCanvas) {
    let step = side / Double(modules.count + 2 * margin)
    canvas.fill(
      modules.enumerated().flatMap { row, darks in
        darks.indices.split { !darks[$0] }.map {
          Box(
            x: x + Double($0.lowerBound + margin) * step, y: y + Double(row + margin) * step,
            width: Double($0.count) * step, height: step)
        }
      })
  }
}
