import Foundation
import GearbusDatabase

/// Turns a file into text, in the three encodings that spreadsheet programs save. What an encoding
/// has no letter for becomes U+FFFD.
enum TextDecoding {
  /// The bytes that Windows-1252 leaves out. Foundation refuses a whole text for one of them.
  private static let unassigned: Set<UInt8> = [0x81, 0x8D, 0x8F, 0x90, 0x9D]

  /// The text, and a warning if its encoding had to be assumed.
  static func decode(_ data: Data) throws(ImportFault) -> (text: String, warning: String?) {
    var bytes = Array(data)
    if let isBigEndian = utf16Order(of: bytes) {
      let units = bytes.withUnsafeBytes { Array($0.bindMemory(to: UInt16.self)) }
      bytes = Array(
        String(decoding: units.map { isBigEndian ? $0.bigEndian : $0.littleEndian }, as: UTF16.self)
          .utf8)
    }
    while bytes.starts(with: [0xEF, 0xBB, 0xBF]) { bytes.removeFirst(3) }
    // Some old programs end a file with padding or a Ctrl-Z.
    while bytes.last == 0 || bytes.last == 0x1A { bytes.removeLast() }
    guard memchr(bytes, 0, bytes.count) == nil else {
      throw ImportFault("This is not a text file. Save the sheet as CSV or .xlsx.")
    }
    if let text = String(validating: bytes, as: UTF8.self) { return (text, nil) }
    let parts = bytes.split(omittingEmptySubsequences: false, whereSeparator: unassigned.contains)
    return (
      parts.compactMap { String(bytes: $0, encoding: .windowsCP1252) }.joined(
        separator: "\u{FFFD}"),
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
