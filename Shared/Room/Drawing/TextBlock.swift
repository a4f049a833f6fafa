import CGearbusPango

package struct TextStyle: Sendable {
  package var size: Double
  package var isBold = false
  /// From 0, black, to 1.
  package var gray = 0.1
  package var alignsRight = false

  package init(size: Double, isBold: Bool = false, gray: Double = 0.1, alignsRight: Bool = false) {
    self.size = size
    self.isBold = isBold
    self.gray = gray
    self.alignsRight = alignsRight
  }
}

/// Text in any script, broken into lines by pango. It is never read as markup.
package final class TextBlock {
  /// One line, which can be drawn on whichever page it falls.
  package struct Line {
    package let height: Double
    fileprivate let block: TextBlock
    fileprivate let line: UnsafeMutablePointer<PangoLayoutLine>?
    fileprivate let indent: Double
    fileprivate let baseline: Double

    /// `x` is the block's left edge and `y` the line's top.
    package func draw(x: Double, y: Double) {
      let context = block.canvas.context
      let gray = block.style.gray
      cairo_set_source_rgb(context, gray, gray, gray)
      cairo_move_to(context, x + indent, y + baseline)
      pango_cairo_show_layout_line(context, line)
      cairo_new_path(context)
    }
  }

  private static let unit = 1024.0

  private let canvas: PDFCanvas
  private let style: TextStyle
  private let width: Double
  private let layout: OpaquePointer?

  /// Text beyond `lineLimit` gives way to an ellipsis.
  package init(
    _ text: String, style: TextStyle, width: Double, lineLimit: Int? = nil, on canvas: PDFCanvas
  ) {
    self.canvas = canvas
    self.style = style
    self.width = width
    layout = pango_layout_new(canvas.textContext)
    let font = pango_font_description_from_string("Noto Sans, Sans")
    pango_font_description_set_absolute_size(font, style.size * Self.unit)
    pango_font_description_set_weight(font, style.isBold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL)
    pango_layout_set_font_description(layout, font)
    pango_font_description_free(font)
    // A ligature would come out of the PDF as one odd character, and a search would miss the word.
    // A hyphen added at a break would look like part of a tag.
    let attributes = pango_attr_list_new()
    pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0"))
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(0))
    pango_layout_set_attributes(layout, attributes)
    pango_attr_list_unref(attributes)
    pango_layout_set_width(layout, Int32(width * Self.unit))
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
    if let lineLimit {
      // A height below zero counts lines.
      pango_layout_set_height(layout, Int32(-lineLimit))
      pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END)
    }
    // Noncharacters are legal in Swift and JSON, and cairo refuses a whole document for one.
    let scalars = text.unicodeScalars.map {
      $0.properties.isNoncharacterCodePoint ? "\u{FFFD}" : $0
    }
    pango_layout_set_text(layout, String(String.UnicodeScalarView(scalars)), -1)
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(layout)) }

  package var lines: [Line] {
    let iterator = pango_layout_get_iter(layout)
    defer { pango_layout_iter_free(iterator) }
    var lines: [Line] = []
    repeat {
      var extent = PangoRectangle()
      pango_layout_iter_get_line_extents(iterator, nil, &extent)
      lines.append(
        Line(
          height: Double(extent.height) / Self.unit, block: self,
          line: pango_layout_iter_get_line_readonly(iterator),
          indent: style.alignsRight ? width - Double(extent.width) / Self.unit : 0,
          baseline: Double(pango_layout_iter_get_baseline(iterator) - extent.y) / Self.unit))
    } while pango_layout_iter_next_line(iterator) != 0
    return lines
  }
}
