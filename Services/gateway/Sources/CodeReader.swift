import CGearbusZBar
import Foundation
import GearbusServiceHost

/// Reads codes from bare pixels, so that the gateway parses no picture format.
enum CodeReader {
  static func codes(in attachments: [Data], width: Int) throws -> [String] {
    guard attachments.count == 1, let pixels = attachments.first, pixels.count % width == 0,
      (1...ReadCodes.sideLimit).contains(pixels.count / width)
    else {
      throw ServiceError(
        .invalid,
        "gateway.readCodes needs one attachment of 1 to \(ReadCodes.sideLimit) rows, each of `width` bytes."
      )
    }
    guard let scanner = zbar_image_scanner_create() else { throw outOfMemory }
    defer { zbar_image_scanner_destroy(scanner) }
    guard let image = zbar_image_create() else { throw outOfMemory }
    defer { zbar_image_destroy(image) }
    // Left to itself the library announces each code on the machine's message bus.
    zbar_image_scanner_request_dbus(scanner, 0)
    // As a hand scanner reads them: a UPC-A code has twelve digits, not thirteen.
    for kind in [ZBAR_UPCA, ZBAR_UPCE] {
      zbar_image_scanner_set_config(scanner, kind, ZBAR_CFG_ENABLE, 1)
    }
    // It would otherwise guess at a QR code's encoding, and take some UTF-8 for Japanese.
    zbar_image_scanner_set_config(scanner, ZBAR_QRCODE, ZBAR_CFG_BINARY, 1)
    // No tag or card is printed so, and looking for them takes time.
    for kind in [ZBAR_DATABAR, ZBAR_DATABAR_EXP, ZBAR_SQCODE] {
      zbar_image_scanner_set_config(scanner, kind, ZBAR_CFG_ENABLE, 0)
    }
    zbar_image_set_format(image, gearbus_zbar_grey())
    zbar_image_set_size(image, UInt32(width), UInt32(pixels.count / width))
    return pixels.withUnsafeBytes { bytes in
      zbar_image_set_data(image, bytes.baseAddress, UInt(bytes.count), nil)
      guard zbar_scan_image(scanner, image) > 0, let first = zbar_image_first_symbol(image) else {
        return []
      }
      return sequence(first: first, next: zbar_symbol_next).map {
        let text = UnsafeRawBufferPointer(
          start: zbar_symbol_get_data($0), count: Int(zbar_symbol_get_data_length($0)))
        return String(decoding: text, as: UTF8.self)
      }
    }
  }

  private static let outOfMemory = ServiceError(
    .unavailable, "There is no memory to read codes with.")
}
