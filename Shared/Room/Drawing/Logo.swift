import CGearbusPango
import Foundation
import GearbusMessaging

/// A PNG or JPEG picture for a PDF. A JPEG goes in as it is, and is never unpacked.
package final class Logo {
  private static let pixelLimit = 16_000_000
  /// Enough for 300 dots an inch at the size that a logo is printed.
  private static let keptWidth = 700.0

  package let width: Double
  package let height: Double
  let surface: OpaquePointer?
  private let jpeg: Data?

  package init(_ data: Data) throws {
    let bytes = Array(data)
    let isPNG = data.starts(with: [0x89] + "PNG".utf8)
    func number(_ range: Range<Int>) -> Int {
      range.upperBound <= bytes.count ? bytes[range].reduce(0) { $0 << 8 | Int($1) } : 0
    }
    var size = isPNG ? (number(16..<20), number(20..<24)) : (0, 0)
    var at = data.starts(with: [0xFF, 0xD8]) ? 2 : bytes.count
    while at + 9 < bytes.count, bytes[at] == 0xFF, size == (0, 0) {
      // The start of a frame that is grey or RGB.
      if (0xC0...0xC2).contains(bytes[at + 1]), [1, 3].contains(bytes[at + 9]) {
        size = (number(at + 7..<at + 9), number(at + 5..<at + 7))
      }
      at += 2 + number(at + 2..<at + 4)
    }
    guard size.0 > 0, size.1 > 0 else {
      throw ServiceError(.invalid, "The logo must be a PNG, or a JPEG in RGB.")
    }
    guard max(size.0, size.1) < 30_000, size.0 * size.1 <= Self.pixelLimit else {
      throw ServiceError(.tooLarge, "The logo has more than \(Self.pixelLimit) pixels.")
    }
    width = Double(size.0)
    height = Double(size.1)
    jpeg = isPNG ? nil : data
    surface = isPNG ? Self.read(png: bytes) : Self.wrap(jpeg: bytes, size: size)
    guard cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS else {
      throw ServiceError(.invalid, "The logo is damaged.")
    }
  }

  deinit { cairo_surface_destroy(surface) }

  /// The file to keep: a large PNG is made smaller, since every document has to pack it anew.
  package func compact() throws -> Data {
    if let jpeg { return jpeg }
    let scale = min(1, Self.keptWidth / max(width, height * 3))
    let small = cairo_image_surface_create(
      CAIRO_FORMAT_RGB24, max(1, Int32(width * scale)), max(1, Int32(height * scale)))
    let context = cairo_create(small)
    let output = CairoOutput()
    defer {
      cairo_destroy(context)
      cairo_surface_destroy(small)
    }
    cairo_set_source_rgb(context, 1, 1, 1)
    cairo_paint(context)
    cairo_scale(context, scale, scale)
    cairo_set_source_surface(context, surface, 0, 0)
    cairo_paint(context)
    try CairoOutput.check(
      cairo_surface_write_to_png_stream(
        small, CairoOutput.write, Unmanaged.passUnretained(output).toOpaque()))
    return output.data
  }

  private static func read(png bytes: [UInt8]) -> OpaquePointer? {
    var rest = bytes[...]
    return withUnsafeMutablePointer(to: &rest) { rest in
      cairo_image_surface_create_from_png_stream(
        { source, target, count in
          guard let rest = source?.assumingMemoryBound(to: ArraySlice<UInt8>.self),
            rest.pointee.count >= count
          else { return CAIRO_STATUS_READ_ERROR }
          _ = UnsafeMutableBufferPointer(start: target, count: Int(count)).update(
            fromContentsOf: rest.pointee.prefix(Int(count)))
          rest.pointee.removeFirst(Int(count))
          return CAIRO_STATUS_SUCCESS
        }, rest)
    }
  }

  private static func wrap(jpeg bytes: [UInt8], size: (Int, Int)) -> OpaquePointer? {
    let surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, Int32(size.0), Int32(size.1))
    let copy = UnsafeMutablePointer<UInt8>.allocate(capacity: bytes.count)
    copy.initialize(from: bytes, count: bytes.count)
    cairo_surface_set_mime_data(
      surface, "image/jpeg", copy, UInt(bytes.count), { $0?.deallocate() }, copy)
    return surface
  }
}

extension PDFCanvas {
  /// Draws a logo as large as fits, against the box's right edge.
  package func draw(_ logo: Logo, in box: Box) {
    let scale = min(box.width / logo.width, box.height / logo.height)
    cairo_save(context)
    cairo_translate(context, box.x + box.width - logo.width * scale, box.y)
    cairo_scale(context, scale, scale)
    cairo_set_source_surface(context, logo.surface, 0, 0)
    cairo_paint(context)
    cairo_restore(context)
  }

  /// Fills the boxes in black as one shape, so that no seam shows between them.
  package func fill(_ boxes: some Sequence<Box>) {
    cairo_set_source_rgb(context, 0, 0, 0)
    for box in boxes { cairo_rectangle(context, box.x, box.y, box.width, box.height) }
    cairo_fill(context)
  }

  package func frame(_ box: Box, gray: Double) {
    cairo_set_source_rgb(context, gray, gray, gray)
    cairo_set_line_width(context, 0.6)
    cairo_rectangle(context, box.x, box.y, box.width, box.height)
    cairo_stroke(context)
  }
}
