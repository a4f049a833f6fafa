import CGearbusPixbuf
import Foundation
import GearbusContracts
import GearbusDrawing
import GearbusInk
import GearbusMessaging

/// A PNG or JPEG picture that ink is stamped onto. Only the pixels under the ink are touched.
final class PictureStamp {
  private let format: String
  private let picture: OpaquePointer
  /// What the file said of its colours and resolution.
  private var options: [String: String] = [:]

  static func format(of file: Data) -> String? {
    file.starts(with: [0xFF, 0xD8, 0xFF])
      ? "jpeg" : file.starts(with: [0x89] + "PNG".utf8) ? "png" : nil
  }

  init(_ file: Data) throws {
    guard let format = Self.format(of: file) else {
      throw ServiceError(.invalid, "The file to sign must be a PNG, a JPEG or a PDF.")
    }
    guard let loader = gdk_pixbuf_loader_new_with_type(format, nil) else {
      throw ServiceError(.internal, "This machine cannot read \(format) pictures.")
    }
    defer { g_object_unref(loader) }
    var error: UnsafeMutablePointer<GError>?
    var limit: Int = DrawInk.pixelLimit
    defer { g_clear_error(&error) }
    withUnsafeMutablePointer(to: &limit) { limit in
      gearbus_limit_pixels(loader, limit)
      let isWritten = file.withUnsafeBytes {
        gdk_pixbuf_loader_write(
          loader, $0.baseAddress?.assumingMemoryBound(to: UInt8.self), gsize($0.count), &error)
      }
      if isWritten != 0 { gdk_pixbuf_loader_close(loader, &error) }
    }
    guard limit >= 0 else {
      throw ServiceError(.tooLarge, "The picture has more than \(DrawInk.pixelLimit) pixels.")
    }
    // The loader takes a file that stops early, and leaves the rest of the picture blank.
    let isWhole =
      file.range(of: format == "png" ? Data("IEND".utf8) : Data([0xFF, 0xD9]), options: .backwards)
      != nil
    // A phone's photo is often stored on its side, with a note that says so.
    guard error == nil, isWhole, let stored = gdk_pixbuf_loader_get_pixbuf(loader),
      let upright = gdk_pixbuf_apply_embedded_orientation(stored)
    else {
      throw ServiceError(
        .invalid,
        "The picture is damaged: \(error.map { String(cString: $0.pointee.message) } ?? "it is cut short")."
      )
    }
    self.format = format
    picture = upright
    for name in ["icc-profile", "x-dpi", "y-dpi"] {
      options[name] = gdk_pixbuf_get_option(stored, name).map { String(cString: $0) }
    }
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(picture)) }

  func sign(with ink: InkPicture, as request: SignFile, isCancelled: () -> Bool) throws -> Response<
    Drawn
  > {
    guard request.page ?? 1 == 1 else {
      throw ServiceError.invalid(field: "page", "is only for a PDF")
    }
    let width = Int(gdk_pixbuf_get_width(picture))
    let height = Int(gdk_pixbuf_get_height(picture))
    let (fitted, corner) = try request.placing(
      ink, on: InkVector(x: Double(width), y: Double(height)))
    let stride = Int(gdk_pixbuf_get_rowstride(picture))
    let channels = Int(gdk_pixbuf_get_n_channels(picture))
    let pixels = gdk_pixbuf_get_pixels(picture)
    let color = [ink.color.red, ink.color.green, ink.color.blue].map(Double.init)
    try InkRenderer.cover(with: fitted, isCancelled: isCancelled) { column, row, cover in
      let x = Int(corner.x) + column
      let y = Int(corner.y) + row
      guard x < width, y < height, let pixel = pixels?.advanced(by: y * stride + x * channels)
      else { return }
      let above = Double(cover) / 255
      let below = (channels == 4 ? Double(pixel[3]) / 255 : 1) * (1 - above)
      for channel in 0..<3 {
        pixel[channel] = UInt8(
          ((color[channel] * above + Double(pixel[channel]) * below) / (above + below)).rounded())
      }
      if channels == 4 { pixel[3] = UInt8(((above + below) * 255).rounded()) }
    }
    let saved = request.lossless == true ? "png" : format
    return Response(
      Drawn(contentType: "image/\(saved)", width: Double(width), height: Double(height)),
      attachments: [try save(as: saved)])
  }

  private func save(as format: String) throws -> Data {
    // A profile for grey or CMYK would not suit the RGB that is written.
    var options = options.filter {
      $0.key != "icc-profile"
        || Data(base64Encoded: $0.value)?.dropFirst(16).starts(with: "RGB ".utf8) == true
    }
    if format == "jpeg" { options["quality"] = "97" }
    var keys = options.keys.map { strdup($0) } + [nil]
    var values = options.values.map { strdup($0) } + [nil]
    var bytes: UnsafeMutablePointer<CChar>?
    var count: gsize = 0
    var error: UnsafeMutablePointer<GError>?
    defer {
      for text in keys + values { free(text) }
      g_free(bytes)
      g_clear_error(&error)
    }
    guard gdk_pixbuf_save_to_bufferv(picture, &bytes, &count, format, &keys, &values, &error) != 0,
      let bytes
    else {
      throw ServiceError(
        .internal,
        "The picture cannot be saved: \(error.map { String(cString: $0.pointee.message) } ?? "no cause was given")."
      )
    }
    return Data(bytes: bytes, count: Int(count))
  }
}
