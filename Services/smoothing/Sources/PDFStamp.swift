import CGearbusQPDF
import Foundation
import GearbusContracts
import GearbusInk
import GearbusMessaging

/// A PDF that ink is stamped onto, by qpdf. One page gets more content, and nothing else changes.
final class PDFStamp {
  private var document = qpdf_init()
  /// qpdf reads from this for as long as the document is open.
  private let bytes: UnsafeMutableRawBufferPointer

  init(_ file: Data) throws {
    bytes = .allocate(byteCount: file.count, alignment: 1)
    bytes.copyBytes(from: file)
    qpdf_silence_errors(document)
    qpdf_set_suppress_warnings(document, 1)
    qpdf_read_memory(
      document, "the PDF", bytes.baseAddress?.assumingMemoryBound(to: CChar.self),
      UInt64(bytes.count), "")
    try check()
    qpdf_push_inherited_attributes_to_page(document)
    try check()
  }

  deinit {
    qpdf_cleanup(&document)
    bytes.deallocate()
  }

  func sign(with ink: InkPicture, as request: SignFile) throws -> Response<Drawn> {
    let count = Int(qpdf_get_num_pages(document))
    guard (1..<max(1, count + 1)).contains(request.page ?? count) else {
      throw ServiceError.invalid(
        field: "page", "is not there: the PDF has \(counted(max(0, count), "page"))")
    }
    let page = qpdf_get_page_n(document, (request.page ?? count) - 1)
    let (size, toPage) = try frame(of: page)
    let (fitted, corner) = try request.placing(ink, on: size)

    // The page's own content is wrapped, so that what it leaves set does not reach the ink.
    let old = qpdf_oh_get_key(document, page, "/Contents")
    let contents = qpdf_oh_new_array(document)
    let parts =
      qpdf_oh_is_array(document, old) != 0
      ? items(of: old) : qpdf_oh_is_stream(document, old) != 0 ? [old] : []
    for part in [stream("q\n")] + parts + [
      stream("\nQ\n" + Self.operators(for: fitted) { toPage($0 + corner) })
    ] { qpdf_oh_append_item(document, contents, part) }
    qpdf_oh_replace_key(document, page, "/Contents", contents)

    qpdf_init_write_memory(document)
    qpdf_set_decode_level(document, qpdf_dl_none)
    qpdf_write(document)
    try check()
    let file = Data(
      UnsafeBufferPointer(start: qpdf_get_buffer(document), count: qpdf_get_buffer_length(document))
    )
    return Response(
      Drawn(contentType: "application/pdf", width: size.x, height: size.y), attachments: [file])
  }

  /// A page's size as it is shown, and the way from there, with y down, to its own coordinates.
  private func frame(of page: qpdf_oh) throws -> (size: InkVector, toPage: (InkVector) -> InkVector)
  {
    let boxes: [[Double]] = ["/CropBox", "/MediaBox"].map { (key: String) in
      qpdf_oh_get_key(document, page, key)
    }.filter { qpdf_oh_is_array(document, $0) != 0 }
      .map { items(of: $0).map { qpdf_oh_get_numeric_value(document, $0) } }.filter {
        $0.count == 4
      }
    guard let left = boxes.map({ min($0[0], $0[2]) }).max(),
      let right = boxes.map({ max($0[0], $0[2]) }).min(),
      let bottom = boxes.map({ min($0[1], $0[3]) }).max(),
      let top = boxes.map({ max($0[1], $0[3]) }).min(), right > left, top > bottom,
      [left, right, bottom, top].allSatisfy({ abs($0) < 1e7 })
    else { throw ServiceError(.invalid, "The PDF is damaged: its page has no size.") }
    let rotation = qpdf_oh_get_key(document, page, "/Rotate")
    let wide = InkVector(x: right - left, y: top - bottom)
    let tall = InkVector(x: top - bottom, y: right - left)
    return
      switch qpdf_oh_is_integer(document, rotation) != 0
      ? (qpdf_oh_get_int_value(document, rotation) / 90) & 3 : 0
    {
    case 1: (tall, { InkVector(x: left + $0.y, y: bottom + $0.x) })
    case 2: (wide, { InkVector(x: right - $0.x, y: bottom + $0.y) })
    case 3: (tall, { InkVector(x: right - $0.y, y: top - $0.x) })
    default: (wide, { InkVector(x: left + $0.x, y: top - $0.y) })
    }
  }

  private static func operators(for ink: InkPicture, placed: (InkVector) -> InkVector) -> String {
    func numbers(_ values: [Double]) -> String {
      values.map { InkPath.number($0, decimals: 3) }.joined(separator: " ")
    }
    let color = numbers([ink.color.red, ink.color.green, ink.color.blue].map { Double($0) / 255 })
    return ink.marks.reduce(into: "q \(color) RG 1 J 1 j\n") { text, mark in
      let path = mark.path.mapped(placed)
      text += "\(numbers([mark.width])) w \(numbers([path.start.x, path.start.y])) m"
      for points in path.segments.map(\.points) {
        text += " \(numbers(points.flatMap { [$0.x, $0.y] })) \(points.count == 1 ? "l" : "c")"
      }
      text += " S\n"
    } + "Q\n"
  }

  private func items(of array: qpdf_oh) -> [qpdf_oh] {
    (0..<qpdf_oh_get_array_n_items(document, array)).map {
      qpdf_oh_get_array_item(document, array, $0)
    }
  }

  private func stream(_ text: String) -> qpdf_oh {
    let stream = qpdf_oh_new_stream(document)
    let none = qpdf_oh_new_null(document)
    qpdf_oh_replace_stream_data(document, stream, Array(text.utf8), text.utf8.count, none, none)
    return stream
  }

  private func check() throws {
    guard let error = qpdf_get_error(document) else { return }
    guard qpdf_get_error_code(document, error) != qpdf_e_password else {
      throw ServiceError(
        .invalid, "The PDF needs a password. Save a copy that has none, and sign that.")
    }
    throw ServiceError(
      .invalid,
      "The PDF is damaged: \(String(cString: qpdf_get_error_message_detail(document, error))).")
  }
}
