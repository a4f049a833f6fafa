import CGearbusPango
import Foundation
import GearbusInk
import GearbusMessaging

/// Draws ink as pixels, by cairo.
package enum InkRenderer {
  /// The size of a picture in whole pixels.
  package static func pixels(of picture: InkPicture) -> (width: Double, height: Double) {
    (max(1, (picture.size.x - 1e-6).rounded(.up)), max(1, (picture.size.y - 1e-6).rounded(.up)))
  }

  package static func png(_ picture: InkPicture, isTransparent: Bool, isCancelled: () -> Bool)
    throws -> Data
  {
    try render(
      picture, as: isTransparent ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24,
      isCancelled: isCancelled
    ) { surface in
      let output = CairoOutput()
      try CairoOutput.check(
        cairo_surface_write_to_png_stream(
          surface, CairoOutput.write, Unmanaged.passUnretained(output).toOpaque()))
      return output.data
    }
  }

  /// Passes on how much of each inked pixel is covered, from 1 to 255.
  package static func cover(
    with picture: InkPicture, isCancelled: () -> Bool,
    each: (_ x: Int, _ y: Int, _ cover: UInt8) -> Void
  ) throws {
    try render(picture, as: CAIRO_FORMAT_A8, isCancelled: isCancelled) { surface in
      guard let pixels = cairo_image_surface_get_data(surface) else { return }
      let stride = Int(cairo_image_surface_get_stride(surface))
      let width = Int(cairo_image_surface_get_width(surface))
      for y in 0..<Int(cairo_image_surface_get_height(surface)) {
        for x in 0..<width where pixels[y * stride + x] > 0 { each(x, y, pixels[y * stride + x]) }
      }
    }
  }

  static func draw(
    _ picture: InkPicture, at origin: InkVector, in context: OpaquePointer?,
    isCancelled: () -> Bool = { false }
  ) {
    cairo_save(context)
    defer { cairo_restore(context) }
    let color = picture.color
    cairo_set_source_rgb(
      context, Double(color.red) / 255, Double(color.green) / 255, Double(color.blue) / 255)
    cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND)
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND)
    for mark in picture.marks {
      let path = mark.path.mapped { $0 + origin }
      cairo_set_line_width(context, mark.width)
      cairo_move_to(context, path.start.x, path.start.y)
      for (index, segment) in path.segments.enumerated() {
        guard !isCancelled() else { return }
        switch segment {
        case .line(let end): cairo_line_to(context, end.x, end.y)
        case .curve(let first, let second, let end):
          cairo_curve_to(context, first.x, first.y, second.x, second.y, end.x, end.y)
        }
        // A path that crosses itself very often takes far longer whole than in parts.
        guard index % 64 == 63, index < path.segments.count - 1 else { continue }
        cairo_stroke(context)
        cairo_move_to(context, segment.end.x, segment.end.y)
      }
      cairo_stroke(context)
    }
  }

  private static func render<Value>(
    _ picture: InkPicture, as format: cairo_format_t, isCancelled: () -> Bool,
    then use: (OpaquePointer?) throws -> Value
  ) throws -> Value {
    let (width, height) = pixels(of: picture)
    let surface = cairo_image_surface_create(
      format, Int32(exactly: width) ?? -1, Int32(exactly: height) ?? -1)
    let context = cairo_create(surface)
    defer {
      cairo_destroy(context)
      cairo_surface_destroy(surface)
    }
    if format == CAIRO_FORMAT_RGB24 {
      cairo_set_source_rgb(context, 1, 1, 1)
      cairo_paint(context)
    }
    draw(picture, at: InkVector(x: 0, y: 0), in: context, isCancelled: isCancelled)
    guard !isCancelled() else { throw CancellationError() }
    cairo_surface_flush(surface)
    try CairoOutput.check(cairo_status(context))
    return try use(surface)
  }
}

/// Collects the bytes of a file that cairo writes.
final class CairoOutput {
  static let write: cairo_write_func_t = { output, bytes, count in
    guard let output, let bytes else { return CAIRO_STATUS_WRITE_ERROR }
    Unmanaged<CairoOutput>.fromOpaque(output).takeUnretainedValue().data.append(
      bytes, count: Int(count))
    return CAIRO_STATUS_SUCCESS
  }

  var data = Data()

  static func check(_ status: cairo_status_t) throws {
    guard status != CAIRO_STATUS_SUCCESS else { return }
    throw ServiceError(
      .internal, "It cannot be drawn: \(String(cString: cairo_status_to_string(status))).")
  }
}
