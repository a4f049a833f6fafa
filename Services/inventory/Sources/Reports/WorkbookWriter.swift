import CGearbusXLSXWriter
import Foundation
import GearbusDatabase

/// Writes tables as the tabs of an .xlsx file, by libxlsxwriter. Text is always written as text.
enum WorkbookWriter {
  private static let rowLimit = 1_048_575

  static func file(of tables: [Table]) throws -> Data {
    guard tables.allSatisfy({ $0.rows.count <= rowLimit }) else {
      throw ServiceError(.tooLarge, "A workbook's tab holds \(rowLimit) rows. Export it as CSV.")
    }
    // The library writes only to a path.
    let folder = NSTemporaryDirectory() + "gearbus-export-" + [UInt8].random(count: 8).hex
    try Files.makeDirectory(folder)
    defer { try? FileManager.default.removeItem(atPath: folder) }
    var options = lxw_workbook_options()
    options.constant_memory = 1
    guard let workbook = workbook_new_opt(folder + "/export.xlsx", &options) else { throw failure }
    let isWritten = tables.allSatisfy { write($0, to: workbook) }
    guard workbook_close(workbook) == LXW_NO_ERROR, isWritten else { throw failure }
    return try Files.read(folder + "/export.xlsx", limit: Int(StoredFile.sizeLimit))
  }

  private static let failure = ServiceError(
    .unavailable, "The workbook could not be written. Is the temporary folder full?")

  private static func write(_ table: Table, to workbook: UnsafeMutablePointer<lxw_workbook>) -> Bool
  {
    func format(_ code: String) -> UnsafeMutablePointer<lxw_format>? {
      let format = workbook_add_format(workbook)
      format_set_num_format(format, code)
      return format
    }
    guard let sheet = workbook_add_worksheet(workbook, table.name) else { return false }
    let decimals = table.currency.decimals
    let text = format("@")
    let heading = format("@")
    let day = format("yyyy-mm-dd")
    let time = format("yyyy-mm-dd hh:mm")
    let money = format(
      "#,##0" + (decimals > 0 ? "." + String(repeating: "0", count: decimals) : ""))
    format_set_bold(heading)
    for (index, title) in table.headings.enumerated() {
      let widest =
        table.rows.prefix(200).map {
          table.text(of: $0[index])?.prefix { !$0.isNewline }.count ?? 0
        }.max() ?? 0
      // A text column stays text when somebody types 007 or =x into it.
      var isText = false
      if case .text? = table.rows.first?[index] { isText = true }
      worksheet_set_column(
        sheet, UInt16(index), UInt16(index), Double(min(40, max(widest, title.count) + 3)),
        isText ? text : nil)
      worksheet_write_string(sheet, 0, UInt16(index), escaped(title), heading)
    }
    worksheet_freeze_panes(sheet, 1, 0)
    worksheet_autofilter(sheet, 0, 0, UInt32(table.rows.count), UInt16(table.headings.count - 1))
    for (row, cells) in zip(UInt32(1)..., table.rows) {
      for (column, cell) in zip(UInt16(0)..., cells) {
        let result =
          switch cell {
          case .text(let words?): worksheet_write_string(sheet, row, column, escaped(words), text)
          case .number(let number?): worksheet_write_number(sheet, row, column, Double(number), nil)
          case .decimal(let number): worksheet_write_number(sheet, row, column, number, nil)
          case .money(let amount?):
            worksheet_write_number(
              sheet, row, column, Double(table.currency.decimal(amount)) ?? 0, money)
          // A spreadsheet has no dates before March 1900.
          case .day(let date?) where date.year <= 1900:
            worksheet_write_string(sheet, row, column, date.description, text)
          case .day(let date?):
            worksheet_write_number(sheet, row, column, Double(date.daysSince1970 + 25_569), day)
          case .time(let moment?):
            worksheet_write_number(
              sheet, row, column, Double(moment.wallClock / 60_000) / 1440 + 25_569, time)
          default: LXW_NO_ERROR
          }
        guard result == LXW_NO_ERROR else { return false }
      }
    }
    return true
  }

  /// Text that an import, or a spreadsheet program, would otherwise read as an escape.
  private static func escaped(_ text: String) -> String {
    let guarded = SpreadsheetText.unguarded(text) == text ? text : SpreadsheetText.guarded(text)
    guard guarded.utf8.contains(where: { $0 == UInt8(ascii: "_") || $0 == 0xEF }) else {
      return guarded
    }
    return guarded.replacing(/_(x[0-9A-Fa-f]{4}_)/) { "_x005F_\($0.1)" }
      .replacing("\u{FFFE}", with: "_xFFFE_").replacing("\u{FFFF}", with: "_xFFFF_")
  }
}
