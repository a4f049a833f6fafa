import GearbusDatabase

/// A row read as the headings of one kind of table.
struct Header {
  /// A custom field's column. In AdamRMS's files another column names the field, row by row.
  struct Custom {
    var name: String
    var position: Int
    var namedAt: Int?
  }

  let content: ImportFile.Content
  let headings: [String]
  private(set) var positions: [Column: Int] = [:]
  private(set) var customs: [Custom] = []
  /// Columns that are passed over on purpose.
  private(set) var ignored: Set<Int> = []
  private(set) var source: Source?
  private(set) var score = 0
  private(set) var namesBorrower = false

  /// The likeliest reading of a row. Nil if it is no header.
  static func best(_ cells: [String], tab: String?, options: ImportFile) -> Header? {
    let keys = cells.map(Column.key)
    let choices = Dictionary((options.map ?? [:]).map { ($0.matchKey, $1) }) { $1 }
    let mapped = cells.enumerated().map { choices[$1.matchKey] ?? choices["column \($0 + 1)"] }
    let contents =
      options.content.map { [$0] } ?? [
        .gear, .bookings, .people, .models, .payments, .rules, .training,
      ]
    return contents.compactMap { content -> Header? in
      var header = Header(content: content, headings: cells)
      header.place(keys, mapped: mapped)
      guard header.isComplete, options.content != nil || header.isPlausible(keys, mapped: mapped)
      else { return nil }
      header.weigh(keys, tab: tab, mapped: mapped)
      // What the user says of a column counts for more than any sign.
      header.score += 4 * header.positions.values.count { mapped[$0] != nil }
      return header
    }.max { $0.score < $1.score }
  }

  func has(_ columns: Column...) -> Bool { columns.contains { positions[$0] != nil } }

  /// What messages call a column.
  func title(at position: Int) -> String { headings[position].nonEmpty ?? "column \(position + 1)" }

  private mutating func place(_ keys: [String], mapped: [String?]) {
    guard let vocabulary = Vocabulary.all[content] else { return }
    var free = keys
    for case (let position, let field?) in mapped.enumerated() {
      free[position] = ""
      if field == "custom" {
        customs.append(Custom(name: title(at: position), position: position))
      } else if field == "ignore" {
        ignored.insert(position)
      } else if let column = Column(name: field), vocabulary.fields.contains(field) {
        positions[column] = position
      }
    }
    for (column, words) in vocabulary.headings where positions[column] == nil {
      if column == .derived {
        ignored.formUnion(free.indices.filter { words.contains(free[$0]) })
      } else if let position = words.lazy.compactMap(free.firstIndex).first {
        positions[column] = position
        free[position] = ""
      }
    }
    source = Source(keys: keys)
    // Elsewhere `Type` is the kind of gear, and `Checked Out` a yes or no.
    for (column, word) in [(Column.holderType, "type"), (.person, "checkedout")]
    where source != .snipeIT
      && positions[column].map({ keys[$0] == word && mapped[$0] == nil }) == true
    {
      positions[column] = nil
    }
    namesBorrower = Column.borrower.contains { positions[$0] != nil }
    guard content == .gear || content == .models else { return }
    for position in free.indices where !free[position].isEmpty && !ignored.contains(position) {
      if let custom = Source.custom(at: position, of: headings, keys: keys, in: source) {
        customs.append(custom)
      }
    }
  }

  private var isComplete: Bool {
    switch content {
    case .gear: has(.model, .name, .tag)
    case .models: has(.model)
    case .people: namesBorrower
    case .bookings:
      has(.bookingId) || (namesBorrower && has(.from, .to) && has(.model, .tag, .text))
    case .rules: has(.model, .category) && RuleRow.limits.contains { has($0) }
    case .training: has(.training) && (namesBorrower || has(.class))
    default: has(.amount) && has(.booking, .bookingId, .paymentId)
    }
  }

  private func isPlausible(_ keys: [String], mapped: [String?]) -> Bool {
    switch content {
    case .people:
      has(.personId, .firstName, .lastName, .email, .username, .phone, .class)
        || (has(.person) && has(.number))
    case .models: has(.kind, .dayRate, .weekRate, .price)
    // A course is a class, unless the user says otherwise.
    case .training:
      positions[.training].map { mapped[$0] != nil || !keys[$0].hasPrefix("course") } == true
    default: true
    }
  }

  /// The more headings a reading explains the likelier it is, with a few signs that count for more.
  private mutating func weigh(_ keys: [String], tab: String?, mapped: [String?]) {
    func shows(_ columns: Column...) -> Bool {
      Vocabulary.all[.gear]?.finds(columns, among: keys) == true
    }
    let showsPieces = shows(
      .tag, .serial, .quantity, .location, .purchaseDate, .purchaseCost, .status)
    let isSign =
      switch content {
      case .people:
        !shows(.tag, .serial, .quantity, .model)
          && (has(.email, .username, .firstName, .class)
            || keys.contains { $0.hasPrefix("student") } || !showsPieces)
      case .models:
        has(.kind) && has(.contents) || (!showsPieces && !(shows(.model) && shows(.name)))
      case .bookings:
        !shows(.serial, .purchaseDate, .purchaseCost) && !(shows(.tag) && shows(.model, .name))
      case .gear: source != nil
      case .rules, .training: true
      default: has(.paymentId, .method)
      }
    let tabWords: [ImportFile.Content: [String]] = [
      .people: ["people", "student", "user", "class", "roster", "member"],
      .models: ["model", "rate"],
      .bookings: ["booking", "loan", "reservation"], .payments: ["payment"],
      .rules: ["rule", "limit"], .training: ["training", "certif"],
    ]
    let isNamed = tabWords[content]?.contains { tab?.searchKey.contains($0) == true } == true
    // A list of gear says who has it, but that does not make a list of people one of gear.
    let explained = positions.keys.count {
      content != .gear || has(.tag) || !Column.borrower.contains($0)
    }
    score = 2 * explained + (isSign ? 3 : 0) + (isNamed ? 1 : 0)
    let isAskedFor = isNamed || positions[.training].map { mapped[$0] != nil } == true
    if mayBeAnotherList(keys, isAskedFor: isAskedFor) { score = 1 }
  }

  /// A list of people or gear can have a column Training or Approval. So a table is read as rules or
  /// training only if it has more of their headings and none that marks such a list, or fits nothing else.
  private func mayBeAnotherList(_ keys: [String], isAskedFor: Bool) -> Bool {
    guard content == .rules || content == .training else { return false }
    let marks: [ImportFile.Content: [Column]] = [
      .gear: [.tag, .serial, .quantity, .manufacturer, .purchaseDate, .purchaseCost, .model],
      .models: [.kind, .dayRate, .weekRate, .price],
      .people: [.phone, .address, .renterType, .priceClass, .block, .deskNote]
        + (content == .rules ? Array(Column.borrower) : []),
    ]
    let unexplained = keys.indices.filter {
      !positions.values.contains($0) && !ignored.contains($0)
    }
    .map { keys[$0] }
    let hasOwn = has(
      .until, .grantedBy, .grantedOn, .ruleId, .renterType, .mostAtOnce, .longestLoanHours,
      .noticeMinutes, .hoursPerWeek, .mostExtensions, .keptUntil)
    return !(hasOwn || isAskedFor)
      || marks.contains { Vocabulary.all[$0]?.finds($1, among: unexplained) == true }
  }
}
