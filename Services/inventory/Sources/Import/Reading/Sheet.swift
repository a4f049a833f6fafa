import GearbusDatabase

/// A fault in a file, which becomes a line of the report.
struct ImportFault: Error {
  var finding: ImportReport.Finding

  init(_ message: String, row: Int? = nil, column: String? = nil) {
    finding = ImportReport.Finding(row: row, column: column, message: message)
  }
}

/// A table of gear, found within a text: its delimiter, its header, and the rows below.
struct Sheet {
  struct Record {
    let row: Int
    fileprivate let cells: [String]
  }

  /// How far down the header may stand, below titles and blank rows.
  private static let headerSearchRows = 50

  private let headings: [String]
  private let positions: [Column: Int]
  private(set) var records: [Record] = []
  private(set) var faults: [ImportFault] = []
  private(set) var warnings: [ImportReport.Finding] = []

  init(_ text: String) throws(ImportFault) {
    guard case (var reader, let headings)? = Self.findHeader(in: Array(text.utf8)) else {
      throw ImportFault(
        text.allSatisfy(\.isWhitespace)
          ? "The file is empty."
          : "No header row names the gear. It needs a column Model or Name, best with Tag or Quantity."
      )
    }
    (self.headings, positions) = (headings, Column.positions(in: headings))
    var filled: Set<Int> = []
    while let cells = try reader.next() {
      guard let last = cells.lastIndex(where: { !$0.isEmpty }) else { continue }
      // Pasting two exports together repeats the header.
      guard cells != headings else { continue }
      guard records.count + faults.count < ImportFile.rowLimit else {
        throw ImportFault("The file has more than \(ImportFile.rowLimit) rows. Import it in parts.")
      }
      if last >= headings.count {
        faults.append(
          ImportFault(
            "The row has \(last + 1) cells and the header \(headings.count). Put a cell that holds the delimiter in quotes.",
            row: reader.row))
      } else if Self.isRemark(cells, width: headings.count) {
        warnings.append(
          .init(
            row: reader.row,
            message: "Passed over \(cells.first { !$0.isEmpty }?.quoted ?? ""), which is not gear.")
        )
      } else {
        records.append(Record(row: reader.row, cells: cells))
        filled.formUnion(cells.indices.filter { !cells[$0].isEmpty })
      }
    }
    let unused = filled.subtracting(positions.values).sorted().map {
      headings[$0].nonEmpty ?? "column \($0 + 1)"
    }
    if !unused.isEmpty {
      warnings.append(
        .init(message: "These columns were not used: \(unused.joined(separator: "; "))."))
    }
  }

  func heading(of column: Column) -> String? { positions[column].map { headings[$0] } }

  /// A cell's text. Nil when the file has no such column, and empty when the cell is.
  func text(_ column: Column, in record: Record) -> String? {
    positions[column].map {
      $0 < record.cells.count ? SpreadsheetText.unguarded(record.cells[$0]) : ""
    }
  }

  /// The row that has the most known headings, under whichever delimiter shows them.
  private static func findHeader(in bytes: [UInt8]) -> (RecordReader, [String])? {
    var best: (score: Int, reader: RecordReader, headings: [String])?
    for delimiter in ",;\t|".utf8 {
      var reader = RecordReader(bytes, delimiter: delimiter)
      while reader.row < headerSearchRows, let cells = try? reader.next() {
        let positions = Column.positions(in: cells)
        guard positions[.model] != nil || positions[.name] != nil,
          positions.count > best?.score ?? 0
        else { continue }
        best = (positions.count, reader, cells)
      }
    }
    return best.map { ($0.reader, $0.headings) }
  }

  /// A total under the table, or a note that stands alone in its row.
  private static func isRemark(_ cells: [String], width: Int) -> Bool {
    let texts = cells.filter { !$0.isEmpty }
    let isTotal = ["total", "totals", "grand total", "subtotal", "sum"].contains(
      String(texts[0].prefix(20).lowercased().prefix { $0 != ":" }))
    return (isTotal && !texts.dropFirst().joined().contains(where: \.isLetter))
      || (cells.count == 1 && width > 2 && texts[0].hasPrefix("#"))
  }
}
