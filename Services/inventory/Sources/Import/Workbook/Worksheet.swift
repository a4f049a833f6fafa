import GearbusDatabase

/// Reads one tab into a grid. A formula gives the value that was saved with it.
final class Worksheet: XMLReceiver {
  private(set) var grid: Grid
  private(set) var cellCount: Int
  private let workbook: Workbook
  private let rowsBefore: Int
  private var row = Grid.Row(number: 0, cells: [])
  private var cell = (column: -1, type: String?.none, style: 0)
  private var text = RichText()

  init(tab: String, in workbook: Workbook, before: (rows: Int, cells: Int)) {
    grid = Grid(tab: tab)
    self.workbook = workbook
    rowsBefore = before.rows
    cellCount = before.cells
  }

  func open(_ element: XMLName, _ attributes: XMLAttributes) throws(ImportFault) {
    switch element {
    case "c":
      cell = (
        attributes["r"].map { Self.place($0).column } ?? cell.column + 1, attributes["t"],
        attributes["s"].flatMap { Int($0) } ?? 0
      )
      _ = text.finish()
    case "row":
      let width = row.cells.count
      row = Grid.Row(
        number: attributes["r"].flatMap { Int32($0) }.map { Int($0) } ?? row.number + 1, cells: [])
      row.cells.reserveCapacity(width)
      cell.column = -1
    case "mergeCell": try fillDown(attributes["ref"] ?? "")
    default: text.open(element)
    }
  }

  func close(_ element: XMLName) throws(ImportFault) {
    switch element {
    case "c": try place(value(of: text.finish()))
    case "row" where !row.cells.isEmpty:
      cellCount += row.cells.count
      try grid.append(row, before: (rowsBefore, cellCount))
    default: text.close(element)
    }
  }

  func take(_ bytes: UnsafeRawBufferPointer) { text.take(bytes) }

  private func value(of written: String) throws(ImportFault) -> String {
    guard !written.isEmpty else { return "" }
    switch cell.type {
    case "s":
      guard let index = Int(written), workbook.strings.indices.contains(index) else {
        throw ZipArchive.damaged
      }
      return workbook.strings[index]
    case "b": return written == "1" ? "true" : "false"
    case nil, "n":
      let format =
        workbook.formats.indices.contains(cell.style) ? workbook.formats[cell.style] : .plain
      let shown = format.text(of: written, countsFrom1904: workbook.countsFrom1904)
      if shown.utf8.dropLast(3).last == UInt8(ascii: ".") { row.exact.append(cell.column) }
      return shown
    default: return written
    }
  }

  private func place(_ value: String) throws(ImportFault) {
    guard !value.isEmpty, cell.column >= 0 else { return }
    guard cell.column < RecordReader.cellLimit else {
      throw ImportFault("The row has more than \(RecordReader.cellLimit) cells.", row: row.number)
    }
    while row.cells.count <= cell.column { row.cells.append("") }
    row.cells[cell.column] = value
  }

  /// A cell that is merged with those below it, as a category often is, holds for each of the rows.
  private func fillDown(_ range: String) throws(ImportFault) {
    let ends = range.split(separator: ":").map { Self.place(String($0)) }
    guard ends.count == 2, ends[0].column == ends[1].column, ends[0].column >= 0 else { return }
    let column = ends[0].column
    let low = grid.rows.firstPlace { $0.number >= ends[0].row }
    guard low < grid.rows.count, grid.rows[low].number == ends[0].row,
      column < grid.rows[low].cells.count
    else { return }
    let value = grid.rows[low].cells[column]
    let isExact = grid.rows[low].exact.contains(column)
    for index in (low + 1)..<grid.rows.count {
      guard grid.rows[index].number <= ends[1].row else { return }
      cellCount += 1 + max(0, column - grid.rows[index].cells.count)
      guard cellCount <= Grid.cellLimit else { throw ZipArchive.damaged }
      while grid.rows[index].cells.count <= column { grid.rows[index].cells.append("") }
      grid.rows[index].cells[column] = value
      if isExact { grid.rows[index].exact.append(column) }
    }
  }

  /// `C7` is column 2 of row 7.
  private static func place(_ reference: String) -> (column: Int, row: Int) {
    reference.utf8.prefix(12).reduce(into: (column: -1, row: 0)) { place, byte in
      if byte >= 65 { place.column = (place.column + 1) * 26 + Int(byte & 31) - 1 }
      if (48...57).contains(byte) { place.row = place.row * 10 + Int(byte - 48) }
    }
  }
}
