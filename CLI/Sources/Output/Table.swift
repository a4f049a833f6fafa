import GearbusServiceHost

/// Columns for people. One that is empty in every row is left out.
struct Table<Item> {
  struct Column {
    let title: String
    let alignsRight: Bool
    let cell: (Item) -> String?

    static func text(_ title: String, _ cell: @escaping (Item) -> String?) -> Column {
      Column(title: title, alignsRight: false, cell: cell)
    }

    static func number(_ title: String, _ cell: @escaping (Item) -> (any CustomStringConvertible)?)
      -> Column
    {
      Column(title: title, alignsRight: true) { cell($0)?.description }
    }
  }

  static func render(_ items: [Item], empty: String = "Nothing here.", _ columns: Column...)
    -> String
  {
    render(items, empty: empty, columns: columns)
  }

  static func render(_ items: [Item], empty: String, columns: [Column]) -> String {
    guard !items.isEmpty else { return empty }
    var lines = [String](repeating: "", count: items.count + 1)
    for column in columns {
      let cells = items.map {
        (column.cell($0) ?? "").split(whereSeparator: \.isNewline).joined(separator: " ")
      }
      guard cells.contains(where: { !$0.isEmpty }) else { continue }
      let width = ([column.title] + cells).map(\.displayWidth).max() ?? 0
      for (index, cell) in ([column.title] + cells).enumerated() {
        lines[index] += cell.padded(toWidth: width, onLeft: column.alignsRight) + "  "
      }
    }
    return lines.map { String($0.dropLast($0.reversed().prefix { $0 == " " }.count)) }.joined(
      separator: "\n")
  }
}
