import GearbusDatabase

/// A table, found within a grid: its header, and the rows below.
struct Sheet {
  let tab: String?
  let header: Header
  private(set) var records: [Grid.Row] = []
  private(set) var errors: [ImportReport.Finding] = []
  private(set) var warnings: [ImportReport.Finding] = []
  private var samples: [Int: String] = [:]

  /// Nil when no row is a header.
  init?(_ grid: Grid, options: ImportFile) {
    let candidates = grid.rows.prefix(Grid.headerSearchRows).enumerated().compactMap { index, row in
      Header.best(row.cells, tab: grid.tab, options: options).map { (index: index, header: $0) }
    }
    guard let (index, header) = candidates.max(by: { $0.header.score < $1.header.score }) else {
      return nil
    }
    tab = grid.tab
    self.header = header
    let width = header.headings.count
    let repeated = header.headings.filter { !$0.isEmpty }
    var unseen = Array(0..<width)
    for row in grid.rows[(index + 1)...] {
      let cells = row.cells
      // Pasting two exports together repeats the header.
      guard !cells.lazy.filter({ !$0.isEmpty }).elementsEqual(repeated) else { continue }
      if let last = cells.lastIndex(where: { !$0.isEmpty }), last >= width, tab == nil {
        errors.append(
          .init(
            row: row.number,
            message:
              "The row has \(last + 1) cells and the header \(width). Put a cell that holds the delimiter in quotes."
          ))
      } else if let remark = Self.remark(in: cells, width: width) {
        warnings.append(
          .init(
            tab: tab, row: row.number, message: "Passed over \(remark.quoted), which is a remark."))
      } else {
        records.append(row)
        unseen.removeAll { position in
          guard position < cells.count, !cells[position].isEmpty else { return false }
          samples[position] = String(cells[position].prefix(80))
          return true
        }
      }
    }
    let unused = outline.columns.filter { $0.field == nil && $0.sample != nil }.map(\.heading)
    guard !unused.isEmpty else { return }
    warnings.append(
      .init(
        tab: tab,
        message:
          "These columns were not used: \(unused.joined(separator: "; ")). --map HEADING=FIELD gives one a meaning."
      ))
  }

  /// The columns of a grid that has no known headings, so that they can be given meanings. The first
  /// of its fullest rows is taken for the header.
  static func outline(ofUnread grid: Grid, options: ImportFile) -> ImportReport.Table? {
    let filled = grid.rows.prefix(Grid.headerSearchRows).map { $0.cells.count { !$0.isEmpty } }
    guard let index = filled.firstIndex(of: filled.max() ?? 0) else { return nil }
    let content = options.content ?? .gear
    let below = grid.rows.dropFirst(index + 1)
    let columns = grid.rows[index].cells.enumerated().map { position, heading in
      ImportReport.Table.Column(
        heading: heading.nonEmpty ?? "column \(position + 1)",
        sample: below.first?.cells.dropFirst(position).first?.nonEmpty.map { String($0.prefix(80)) }
      )
    }
    return ImportReport.Table(
      tab: grid.tab, content: content, rows: below.count, columns: columns,
      fields: Vocabulary.all[content]?.fields ?? [])
  }

  var outline: ImportReport.Table {
    var fields = Dictionary(header.positions.map { ($1, $0.name) }) { $1 }
    for position in header.ignored { fields[position] = "ignore" }
    for position in header.customs.flatMap({ [$0.position, $0.namedAt ?? $0.position] }) {
      fields[position] = "custom"
    }
    return .init(
      tab: tab, content: header.content, source: header.source?.rawValue, rows: records.count,
      columns: header.headings.indices.map {
        .init(heading: header.title(at: $0), field: fields[$0], sample: samples[$0])
      },
      fields: Vocabulary.all[header.content]?.fields ?? [])
  }

  /// A total under the table, or a note that stands alone in its row.
  private static func remark(in cells: [String], width: Int) -> String? {
    guard let first = cells.first(where: { !$0.isEmpty }),
      "#`gGsStT".utf8.contains(first.utf8.first ?? 0)
    else { return nil }
    let others = cells.lazy.filter { !$0.isEmpty }.dropFirst()
    let isTotal = ["total", "totals", "grand total", "subtotal", "sum"].contains(
      String(first.prefix(20).lowercased().prefix { $0 != ":" }))
    let isRemark =
      (isTotal && !others.joined().contains(where: \.isLetter))
      || (others.isEmpty && (width > 2 && first.hasPrefix("#") || first == "```"))
    return isRemark ? first : nil
  }
}
