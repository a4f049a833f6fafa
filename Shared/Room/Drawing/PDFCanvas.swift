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
    self.x = x
    self.y = y
    self.width = width
    self.height = height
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
  private let output = CairoOutput()
  private let surface: OpaquePointer?
  let context: OpaquePointer?
  let textContext: OpaquePointer?

  /// Without fonts it can draw no text.
  package init(
    width: Double, height: Double, title: String, created: Timestamp, fonts: FontLibrary?
  ) {
    surface = cairo_pdf_surface_create_for_stream(
      CairoOutput.write, Unmanaged.passUnretained(output).toOpaque(), width, height)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Gearbus")
    let utc = Timestamp(millisecondsSince1970: created.millisecondsSince1970 / 1000 * 1000)
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, utc.description)
    context = cairo_create(surface)
    textContext = fonts.flatMap { pango_font_map_create_context($0.map) }
    guard textContext != nil else { return }
    // Hinting is for pixels. On paper it would space the letters unevenly.
    let options = cairo_font_options_create()
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
    pango_cairo_context_set_font_options(textContext, options)
    cairo_font_options_destroy(options)
    pango_context_set_round_glyph_positions(textContext, 0)
  }

  deinit {
    if let textContext { g_object_unref(UnsafeMutableRawPointer(textContext)) }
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

  package func paintWhite() {
    cairo_set_source_rgb(context, 1, 1, 1)
    cairo_paint(context)
  }

  /// Draws ink with its top left corner here.
  package func draw(_ picture: InkPicture, x: Double, y: Double) {
    InkRenderer.draw(picture, at: InkVector(x: x, y: y), in: context)
  }

  package func endPage() { cairo_show_page(context) }

  /// The finished file.
  package func finish() throws -> Data {
    cairo_surface_finish(surface)
    try CairoOutput.check(cairo_status(context))
    try CairoOutput.check(cairo_surface_status(surface))
    return output.data
  }
}
