import GearbusCrypto
import GearbusDatabase
import GearbusRules

/// Writes future bookings and open loans, and takes over edits to an export of bookings.
struct BookingImport {
  let now: Timestamp
  let run: ImportRun
  let modelStore: ModelStore
  let unitStore: UnitStore
  let bookingStore: BookingStore
  let presenter: BookingPresenter
  let bookingHandlers: BookingHandlers
  let decisionHandlers: DecisionHandlers
  let importStore: ImportStore
  let loanImport: LoanImport
  let peopleIndex: PeopleIndex
  let classIndex: ClassIndex

  /// Under this, a booking that a file calls so is known to later imports.
  static func key(_ reference: some CustomStringConvertible) -> String { "booking \(reference)" }

  func apply(_ rows: [BookingRow]) throws {
    let bookings = rows.groups { row -> [String?] in
      guard row.id == nil, row.reference == nil else {
        return [row.id?.description ?? row.reference]
      }
      return [
        row.borrower?.name, row.borrower?[.number], row.borrower?[.email], row.borrower?[.username],
        row.from?.description, (row.to ?? nil)?.description,
      ]
    }
    // Loans come first, so that a booking is checked against what is out.
    var over = 0
    for rows in bookings.filter(isLoan) + bookings.filter({ !isLoan($0) }) {
      try run.attempt(rows[0].row, .model) {
        let (outcome, change) = try write(rows, over: &over)
        for row in rows { run.count(row.row, outcome, row.row == rows[0].row ? change : "") }
      }
    }
    if over > 0 {
      run.warn(
        nil, nil,
        "Passed over \(counted(over, "booking")) that had ended. Only open loans and bookings to come are imported."
      )
    }
  }

  /// Without a status, a row is a loan if it has begun and names its units, or has no start at all.
  private func isLoan(_ rows: [BookingRow]) -> Bool {
    if let status = rows[0].status { return status == .out }
    guard let start = rows[0].from?.moment(in: run.room.zone) else { return true }
    return start <= now && rows.contains { !$0.tags.isEmpty }
  }

  private func write(_ rows: [BookingRow], over: inout Int) throws -> (ImportRun.Outcome, String) {
    let first = rows[0]
    if let booking = try bookingStore.booking(first.id, in: run.room.id) {
      return try edit(booking, to: rows)
    }
    let hasEnded =
      !isLoan(rows) && (first.to ?? nil)?.moment(in: run.room.zone).map { $0 <= now } == true
    guard let named = first.borrower else {
      throw ServiceError.invalid(field: "bookingId", "names no booking of this room")
    }
    guard first.status?.isOpen != false, !hasEnded else {
      over += 1
      return (.unchanged, "")
    }
    let person = try peopleIndex.borrower(named)
    let from = first.from?.description ?? ""
    let to = (first.to ?? nil)?.description ?? ""
    let key = Self.key(first.id?.description ?? first.reference ?? "\(person.id) \(from) \(to)")
    let lines = try rows.map(line)
    let content = Digest.sha256(text: try "\(from) \(to) \(JSON.text(lines))")
    if let made = try importStore.made(key, in: run.room.id) {
      // Rows that are as they were leave alone what staff have changed since.
      guard made.content != content else { return (.unchanged, "") }
      let booking = try bookingStore.find(Booking.ID(made.id))
      guard booking.person == person.id else {
        throw ServiceError(
          .conflict, field: "booking",
          "is what an earlier import called booking \(booking.number), which is somebody else's")
      }
      try importStore.remember(key, made: made.id, content: content, in: run.room.id)
      return try edit(booking, to: rows)
    }
    guard
      let (id, number) = try isLoan(rows)
        ? lend(lines, rows: rows, to: person) : book(lines, first, for: person)
    else {
      return (.unchanged, "")
    }
    try importStore.remember(key, made: id, content: content, in: run.room.id)
    return (.created, "New \(isLoan(rows) ? "loan" : "booking") \(number) for \(person.name)")
  }

  private func book(_ lines: [LineRequest], _ row: BookingRow, for person: Person) throws -> (
    Booking.ID, Int
  ) {
    guard let from = row.from else {
      throw ServiceError.invalid(field: "from", "is empty, and a booking needs a start")
    }
    let request = CreateBooking(
      person: person.id, from: from, to: (row.to ?? nil).map(PeriodEnd.at) ?? .open, lines: lines,
      lesson: try lesson(of: row), notes: row.notes ?? nil, override: "imported")
    try request.validate()
    let booking = try bookingHandlers.create(request)
    return (booking.id, booking.number)
  }

  /// Nil when all of it is out already.
  private func lend(_ lines: [LineRequest], rows: [BookingRow], to person: Person) throws -> (
    Booking.ID, Int
  )? {
    var units = [GearUnit]()
    var stock = [StockCount]()
    for (line, row) in zip(lines, rows) {
      guard let model = try line.model.map(modelStore.model(_:)) else { continue }
      if !model.kind.hasUnits { stock.append(StockCount(model: model.id, quantity: line.quantity)) }
      guard !model.kind.hasUnits || line.tags?.isEmpty == false else {
        run.fail(
          row.row, .tag, "Gear that is out needs its tags: which \(model.name.quoted) is it?")
        continue
      }
      units += try (line.tags ?? []).map { try unitStore.unit(tagged: $0, field: "tag") }.filter {
        try !loanImport.isOutAlready($0, to: person, row: row.row)
      }
    }
    guard !units.isEmpty || !stock.isEmpty else { return nil }
    let summed = stock.map { GearModel.Content(model: $0.model, quantity: $0.quantity) }.summed
    let booking = try loanImport.lend(
      units.withoutRepeats,
      stock: summed.map { StockCount(model: $0.model, quantity: $0.quantity) }, to: person,
      from: rows[0].from, until: rows[0].to ?? nil, notes: rows[0].notes ?? nil,
      lesson: lesson(of: rows[0]))
    return (booking.id, booking.number)
  }

  private func lesson(of row: BookingRow) throws -> RoomClass.ID? {
    try row.lesson.map { try classIndex.require($0, field: "lesson").id }
  }

  private func line(_ row: BookingRow) throws -> LineRequest {
    // A cell has a tag to a line, or several with commas between them.
    let tags = try row.tags.flatMap { text in
      try unitStore.room(ofTag: text) == nil
        ? text.split { $0 == "," || $0 == ";" }.map { String($0).trimmed } : [text]
    }
    let units = try tags.map { tag in
      try (unitStore.room(ofTag: tag) == run.room.id ? unitStore.unit(tagged: tag) : nil)
        .orNotFound(
          "tag", "\(tag.quoted) is not the tag of a unit of this room")
    }
    let model = try row.model.map { try modelStore.require(named: $0, in: run.room.id).id }
    return LineRequest(
      model: model ?? units.first?.model, text: row.text,
      quantity: row.quantity ?? max(1, tags.count),
      tags: tags.isEmpty ? nil : units.map(\.tag), amount: row.amount)
  }

  private func edit(_ before: BookingRecord, to rows: [BookingRow]) throws -> (
    ImportRun.Outcome, String
  ) {
    let first = rows[0]
    let shown = try presenter.present(before)
    if run.table.headings[.lesson] != nil, (first.lesson == nil) != (before.lesson == nil) {
      run.warn(
        first.row, .lesson,
        "Whether a booking is for a lesson cannot change. Cancel it, and book it again.")
    }
    var request = ChangeBooking(id: before.id, override: "imported")
    if first.from != nil, !run.room.reads(first.from, as: shown.from) { request.from = first.from }
    if let to = first.to, !run.room.reads(to, as: shown.to) {
      request.to = to.map(PeriodEnd.at) ?? .open
    }
    if let notes = first.notes, notes != before.notes { request.notes = notes ?? "" }
    let isCancelled =
      first.status == .cancelled && (before.status == .requested || before.status == .confirmed)
    let stored = shown.lines.filter { $0.partOf == nil && $0.quantity > 0 }
    if run.table.headings[.model] != nil, run.table.headings[.quantity] != nil, before.status.isOpen
    {
      var lines = try rows.map(line)
      var isSame = lines.count == stored.count
      for (index, line) in lines.enumerated() {
        let old = stored.first {
          $0.model == line.model && ($0.model != nil || $0.name == line.text)
        }
        if run.table.headings[.tag] == nil { lines[index].tags = old?.tags }
        // A model's amount follows its rates and the period, so the file's may only be out of date.
        if let old, line.model != nil {
          lines[index].amount = nil
          if line.amount ?? old.amount != old.amount {
            run.warn(
              rows[index].row, .amount,
              "The amount is not the booking's, and was not taken over. `gear booking price` sets one."
            )
          }
        }
        isSame =
          isSame && old?.quantity == line.quantity
          && lines[index].amount ?? old?.amount == old?.amount
          && (before.hasCrossedDesk || Set(old?.tags ?? []) == Set(lines[index].tags ?? []))
      }
      if !isSame { request.lines = lines }
    }
    let changed = [
      ("from", request.from != nil), ("to", request.to != nil), ("notes", request.notes != nil),
      ("lines", request.lines != nil),
    ]
    .filter(\.1).map(\.0)
    if isCancelled {
      _ = try decisionHandlers.cancel(CancelBooking(id: before.id))
      return (.updated, "Booking \(before.number) is cancelled")
    }
    guard !changed.isEmpty else { return (.unchanged, "") }
    guard before.status.isOpen else {
      run.warn(
        first.row, nil,
        "Booking \(before.number) is \(before.status), so the edit was not taken over.")
      return (.unchanged, "")
    }
    try request.validate()
    _ = try bookingHandlers.change(request)
    return (.updated, "Booking \(before.number): \(changed.joined(separator: ", "))")
  }
}
