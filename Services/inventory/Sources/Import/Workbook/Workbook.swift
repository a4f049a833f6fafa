import Foundation
import GearbusDatabase

/// The tabs of an .xlsx file.
final class Workbook: XMLReceiver {
  private static let tabLimit = 200

  private(set) var grids: [Grid] = []
  private(set) var hiddenTabs: [String] = []
  private(set) var strings: [String] = []
  private(set) var formats: [NumberFormat] = []
  /// Old Mac workbooks count days from 1904.
  private(set) var countsFrom1904 = false
  private var tabs: [(name: String, link: String, isHidden: Bool)] = []
  private var links: [String: (target: String, kind: String)] = [:]
  private var codes: [String: String] = [:]
  private var isInCellFormats = false
  private var text = RichText()

  /// With `wanted`, only these tabs are read, hidden or not.
  init(_ data: Data, wanted: [String]?) throws(ImportFault) {
    let archive = try ZipArchive(data)
    guard try archive.read("xl/workbook.xml", into: self) else {
      throw ImportFault("This is not an .xlsx workbook. Save it as one, or as CSV.")
    }
    try archive.read("xl/_rels/workbook.xml.rels", into: self)
    for link in links.values where ["sharedStrings", "styles"].contains(link.kind) {
      try archive.read(link.target, into: self)
    }
    for name in wanted ?? [] where !tabs.contains(where: { $0.name.matchKey == name.matchKey }) {
      throw ImportFault(
        "The workbook has no tab \(name.quoted). It has: \(tabs.map(\.name).joined(separator: ", "))."
      )
    }
    var count = (rows: 0, cells: 0)
    for tab in tabs where wanted?.contains(where: { $0.matchKey == tab.name.matchKey }) ?? true {
      guard let link = links[tab.link], link.kind == "worksheet" else { continue }
      guard !tab.isHidden || wanted != nil else {
        hiddenTabs.append(tab.name)
        continue
      }
      let reader = Worksheet(tab: tab.name, in: self, before: count)
      do {
        guard try archive.read(link.target, into: reader) else { throw ZipArchive.damaged }
      } catch {
        var fault = error as? ImportFault ?? ZipArchive.damaged
        fault.finding.tab = tab.name
        throw fault
      }
      grids.append(reader.grid)
      count = (count.rows + reader.grid.rows.count, reader.cellCount)
    }
  }

  func open(_ element: XMLName, _ attributes: XMLAttributes) throws(ImportFault) {
    switch element {
    case "sheet":
      guard tabs.count < Self.tabLimit else {
        throw ImportFault("The workbook has more than \(Self.tabLimit) tabs.")
      }
      tabs.append(
        (
          attributes["name"] ?? "", attributes["id"] ?? "",
          attributes["state"] ?? "visible" != "visible"
        ))
    case "workbookPr":
      countsFrom1904 = countsFrom1904 || ["1", "true"].contains(attributes["date1904"])
    case "Relationship" where links.count < 10_000:
      let target = attributes["Target"] ?? ""
      links[attributes["Id"] ?? ""] = (
        target.hasPrefix("/") ? String(target.dropFirst()) : "xl/" + target,
        String(attributes["Type"]?.split(separator: "/").last ?? "")
      )
    case "numFmt" where !isInCellFormats && formats.isEmpty && codes.count < 100_000:
      codes[attributes["numFmtId"] ?? ""] = attributes["formatCode"]
    case "cellXfs": isInCellFormats = true
    case "xf" where isInCellFormats && formats.count < 100_000:
      let id = attributes["numFmtId"] ?? "0"
      formats.append(NumberFormat(id: Int(id) ?? 0, code: codes[id]))
    default: text.open(element)
    }
  }

  func close(_ element: XMLName) throws(ImportFault) {
    switch element {
    case "cellXfs": isInCellFormats = false
    case "si":
      guard strings.count < Grid.cellLimit else { throw ZipArchive.damaged }
      strings.append(text.finish())
    default: text.close(element)
    }
  }

  func take(_ bytes: UnsafeRawBufferPointer) { text.take(bytes) }
}

/// Collects a cell's text from its runs, without the reading aids that Japanese text can have.
struct RichText {
  /// More than any field takes, so that a longer text is still refused as too long.
  private static let byteLimit = 200_000

  private var bytes: [UInt8] = []
  private var isInText = false
  private var isInAid = false

  mutating func open(_ element: XMLName) { set(element, true) }
  mutating func close(_ element: XMLName) { set(element, false) }

  mutating func take(_ more: UnsafeRawBufferPointer) {
    if isInText, !isInAid, bytes.count < Self.byteLimit { bytes.append(contentsOf: more) }
  }

  mutating func finish() -> String {
    defer { bytes.removeAll(keepingCapacity: true) }
    let text = RecordReader.tidy(bytes)
    guard bytes.contains(UInt8(ascii: "_")), text.contains("_x") else { return text }
    // How a workbook writes a character that XML cannot hold.
    return text.replacing(/_x([0-9A-Fa-f]{4})_/) {
      UInt32($0.1, radix: 16).flatMap(Unicode.Scalar.init).map(String.init) ?? "\u{FFFD}"
    }.replacing("\r\n", with: "\n")
  }

  private mutating func set(_ element: XMLName, _ isIn: Bool) {
    switch element {
    case "t", "v": isInText = isIn
    case "rPh": isInAid = isIn
    default: break
    }
  }
}
