import GearbusDatabase

/// Reads delimited text a record at a time: RFC 4180, with any line ending and any delimiter.
struct RecordReader {
  static let cellLimit = 1000

  private let bytes: [UInt8]
  private let delimiter: UInt8
  private var offset = 0
  private var lastWidth = 0
  /// The number of the last record, as a spreadsheet numbers its rows.
  private(set) var row = 0

  init(_ bytes: [UInt8], delimiter: UInt8) {
    self.bytes = bytes
    self.delimiter = delimiter
  }

  /// The next record's cells, without spaces around them. Nil at the end.
  mutating func next() throws(ImportFault) -> [String]? {
    guard offset < bytes.count else { return nil }
    row += 1
    var cells = [String]()
    cells.reserveCapacity(lastWidth)
    cells.append(try cell())
    while offset < bytes.count, bytes[offset] == delimiter {
      offset += 1
      let cell = try cell()
      // Spreadsheets can write thousands of empty cells after the last real one.
      guard cells.count < Self.cellLimit || cell.isEmpty else {
        throw ImportFault("The row has more than \(Self.cellLimit) cells.", row: row)
      }
      if cells.count < Self.cellLimit { cells.append(cell) }
    }
    lastWidth = cells.count
    // CR, LF, CR LF, or the CR CR LF of a file that was converted twice.
    let rest = bytes[min(offset, bytes.count)...]
    offset +=
      rest.first != 13
      ? 1 : rest.starts(with: [13, 13, 10]) ? 3 : rest.starts(with: [13, 10]) ? 2 : 1
    return cells
  }

  /// Throws if more records than this are left that are not empty.
  func requireRows(upTo limit: Int) throws(ImportFault) {
    var rest = self
    var count = 0
    while let cells = try rest.next() {
      if cells.contains(where: { !$0.isEmpty }) { count += 1 }
      guard count <= limit else { throw .tooManyRows }
    }
  }

  private mutating func cell() throws(ImportFault) -> String {
    var text: [UInt8] = []
    while offset < bytes.count, bytes[offset] == 32 { offset += 1 }
    if offset < bytes.count, bytes[offset] == 0x22 {
      offset += 1
      while true {
        guard offset < bytes.count else {
          throw ImportFault("A quotation mark opens here and is never closed.", row: row)
        }
        let byte = bytes[offset]
        let following = offset + 1 < bytes.count ? bytes[offset + 1] : 0
        offset += 1
        if byte == 0x22, following != 0x22 { break }
        if byte == 0x22 || (byte == 13 && following == 10) { offset += 1 }
        text.append(byte == 13 ? 10 : byte)
      }
    }
    // A quotation mark within a cell, as in 13" laptop, is part of its text.
    let start = offset
    while offset < bytes.count, bytes[offset] != delimiter, bytes[offset] != 10, bytes[offset] != 13
    {
      offset += 1
    }
    guard text.isEmpty else { return Self.tidy(text + bytes[start..<offset]) }
    return bytes.withUnsafeBufferPointer { [offset] in
      Self.tidy(UnsafeBufferPointer(rebasing: $0[start..<offset]))
    }
  }

  /// A cell's text, without spaces around it.
  static func tidy(_ text: some BidirectionalCollection<UInt8>) -> String {
    let cell = String(decoding: text, as: UTF8.self)
    guard let first = text.first, let last = text.last,
      first <= 32 || first > 127 || last <= 32 || last > 127
    else { return cell }
    return cell.replacing("\u{200B}", with: "").replacing("\u{FEFF}", with: "").trimmed
  }
}
