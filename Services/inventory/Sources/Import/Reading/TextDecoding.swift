import Foundation
import GearbusDatabase

/// Turns a file into text, however a spreadsheet program saved it.
enum TextDecoding {
  /// What Windows-1252 has at 0x80 to 0x9F, where it differs from Latin-1.
  private static let windows = Array(
    "€\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ".unicodeScalars)

  /// The text, and a warning if its encoding had to be assumed.
  static func decode(_ data: Data) throws(ImportFault) -> (text: String, warning: String?) {
    var bytes = Array(data)

    if let isBigEndian = utf16Order(of: bytes) {
      let units = stride(from: 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[$0 + (isBigEndian ? 0 : 1)]) << 8 | UInt16(bytes[$0 + (isBigEndian ? 1 : 0)])
      }
      bytes = Array(String(decoding: units, as: UTF16.self).utf8)
    }
    while bytes.starts(with: [0xEF, 0xBB, 0xBF]) { bytes.removeFirst(3) }
    // Some old programs end a file with padding or a Ctrl-Z.
    while bytes.last == 0 || bytes.last == 0x1A { bytes.removeLast() }
    guard !bytes.contains(0) else {
      throw ImportFault("This is not a text file. Save the sheet as CSV or .xlsx.")
    }
    if let text = String(validating: bytes, as: UTF8.self) { return (text, nil) }
    let scalars = bytes.map {
      (0x80...0x9F).contains($0) ? windows[Int($0) - 0x80] : Unicode.Scalar($0)
    }
    return (
      String(String.UnicodeScalarView(scalars)),
      "The file is not UTF-8, so it was read as Windows-1252. If letters look wrong, save it as CSV UTF-8."
    )
  }

  /// By the byte-order mark, or without one by the zero that UTF-16 gives every ASCII letter.
  private static func utf16Order(of bytes: [UInt8]) -> Bool? {
    if bytes.starts(with: [0xFE, 0xFF]) { return true }
    if bytes.starts(with: [0xFF, 0xFE]) { return false }
    let sample = bytes.prefix(400)
    let zeros = [0, 1].map { side in sample.indices.count { $0 % 2 == side && sample[$0] == 0 } }
    guard min(zeros[0], zeros[1]) == 0, max(zeros[0], zeros[1]) > sample.count / 4 else {
      return nil
    }
    return zeros[0] > zeros[1]
  }
}
