import CGearbusPango
import Foundation
import GearbusInk
import GearbusMessaging

/// A rectangle in points, with y down.
package struct Box: Sendable {
  package var x: Double
  package var y: Double
  package var width: Double
  package var height: Double

  package init(x: Double, y: Double, width: Double, height: Double) {
    (self.x, self.y, self.width, self.height) = (x, y, width, height)
  }
}

/// The fonts that documents are set in. Finding them is slow, so keep one, and use it on one lane.
// Unchecked: its owner uses it from one thread at a time.
package final class FontLibrary: @unchecked Sendable {
  let map = pango_cairo_font_map_new()

  package init() {}
  deinit { g_object_unref(map) }
}

/// A PDF that is being drawn, by cairo. Text stays text and ink stays vectors.
package final class PDFCanvas {
  private final class Output {
    var data = Data()
  }

  private let output = Output()
  private let surface: OpaquePointer?
  let context: OpaquePointer?
  let textContext: OpaquePointer?

  package init(width: Double, height: Double, title: String, created: Timestamp, fonts: FontLibrary)
  {
    surface = cairo_pdf_surface_create_for_stream(
      { output, bytes, count in
        guard let output, let bytes else { return CAIRO_STATUS_WRITE_ERROR }
        Unmanaged<Output>.fromOpaque(output).takeUnretainedValue().data.append(
          bytes, count: Int(count))
        return CAIRO_STATUS_SUCCESS
      }, Unmanaged.passUnretained(output).toOpaque(), width, height)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Gearbus")
    let utc = Timestamp(millisecondsSince1970: created.millisecondsSince1970 / 1000 * 1000)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, utc.description)
    context = cairo_create(surface)
    textContext = pango_font_map_create_context(fonts.map)
    // Hinting is for pixels. On paper it would space the letters unevenly.
    let options = cairo_font_options_create()
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
    pango_cairo_context_set_font_options(textContext, options)
    cairo_font_options_destroy(options)
    pango_context_set_round_glyph_positions(textContext, 0)
  }

  deinit {
    g_object_unref(UnsafeMutableRawPointer(textContext))
    cairo_destroy(context)
    withExtendedLifetime(output) { cairo_surface_destroy(surface) }
  }

  /// A horizontal line. `gray` runs from 0, black, to 1.
  package func rule(x: Double, y: Double, width: Double, gray: Double) {
    cairo_set_source_rgb(context, gray, gray, gray)
    cairo_set_line_width(context, 0.6)
    cairo_move_to(context, x, y)
    cairo_line_to(context, x + width, y)
    cairo_stroke(context)
  }

  /// Draws the paths with a round blue pen, scaled to fit the box and standing on its lower left.
  package func draw(_ paths: [InkPath], fitting box: Box, penWidth: Double) {
    guard let (low, high) = InkPath.bounds(of: paths) else { return }
    let size = high - low
    let scale = min(
      (box.width - penWidth) / max(size.x, 1), (box.height - penWidth) / max(size.y, 1), 2)
    let origin = InkVector(
      x: box.x + penWidth / 2, y: box.y + box.height - penWidth / 2 - size.y * scale)
    func place(_ point: InkVector) -> InkVector { origin + (point - low) * scale }
    for path in paths {
      cairo_move_to(context, place(path.start).x, place(path.start).y)
      for segment in path.segments {
        let points = segment.points.map(place)
        switch segment {
        case .line: cairo_line_to(context, points[0].x, points[0].y)
        case .curve:
          cairo_curve_to(
            context, points[0].x, points[0].y, points[1].x, points[1].y, points[2].x, points[2].y)
        }
      }
    }
    cairo_set_source_rgb(context, 0.07, 0.13, 0.42)
    cairo_set_line_width(context, penWidth)
    cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND)
    cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND)
    cairo_stroke(context)
  }

  package func endPage() { cairo_show_page(context) }

  /// The finished file.
  package func finish() throws -> Data {
    cairo_surface_finish(surface)
    let status = [cairo_status(context), cairo_surface_status(surface)].first {
      $0 != CAIRO_STATUS_SUCCESS
    }
    guard let status else { return output.data }
    throw ServiceError(
      .internal, "The PDF cannot be drawn: \(String(cString: cairo_status_to_string(status))).")
  }
}
