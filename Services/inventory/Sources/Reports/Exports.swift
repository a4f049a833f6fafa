import GearbusDatabase

// The headings here are the first that `Vocabulary` has for each column.
extension Ledger {
  /// In a workbook that has a tab for the models, units leave the models' fields to it.
  func export(_ kind: ExportTable.Kind, of room: Room, isAlone: Bool) throws -> Table {
    switch kind {
    case .units: try units(of: room, withModels: isAlone)
    case .models: try models(of: room)
    case .people: try people(of: room)
    case .classes: try classes(of: room)
    case .bookings: try bookings(of: room)
    default: try payments(of: room)
    }
  }

  private func units(of room: Room, withModels: Bool) throws -> Table {
    let units = try all(GearUnit.self, where: "room = \(room.id) ORDER BY tag_key")
    let tags = Dictionary(units.map { ($0.id, $0.tag) }) { $1 }
    var loans: [GearUnit.ID: (person: Person, from: Timestamp?, to: Timestamp?)] = [:]
    for booking in try all(BookingRecord.self, where: "status = 'out' AND room || '' = \(room.id)")
    {
      for piece in booking.lines.flatMap(\.pieces) where piece.stage == .out {
        guard let unit = piece.unit else { continue }
        loans[unit] = (
          try person(booking.person), piece.out?.at.in(room.zone),
          booking.period.closedEnd?.in(room.zone)
        )
      }
    }
    let own: [(String, (GearUnit) throws -> Table.Cell)] = [
      ("Tag", { .text($0.tag) }), ("Model", { .text($0.modelName) }), ("Name", { .text($0.name) }),
      ("Serial", { .text($0.serial) }), ("Location", { .text($0.location) }),
      ("Condition", { .text($0.condition.name) }),
      ("Condition Note", { .text($0.conditionNote) }), ("Purchase Date", { .day($0.purchaseDate) }),
      ("Purchase Cost", { .money($0.purchaseCost) }), ("Supplier", { .text($0.supplier) }),
      ("Packed In", { .text($0.packedIn.flatMap { tags[$0] }) }), ("Notes", { .text($0.notes) }),
    ]
    let ofModel: [(String, (GearUnit) throws -> Table.Cell)] = [
      ("Category", { .text(try self.model($0.model).category) }),
      ("Manufacturer", { .text(try self.model($0.model).manufacturer) }),
      ("Day Rate", { .money(try self.model($0.model).dayRate) }),
      ("Week Rate", { .money(try self.model($0.model).weekRate) }),
    ]
    let ofLoan: [(String, (GearUnit) throws -> Table.Cell)] =
      borrowerColumns { loans[$0.id]?.person } + [
        ("Out Since", { .time(loans[$0.id]?.from) }), ("Due", { .time(loans[$0.id]?.to) }),
      ]
    return try Table(
      "Units", of: units, currency: room.currency,
      own + (withModels ? ofModel : []) + (loans.isEmpty ? [] : ofLoan), custom: \.custom)
  }

  private func models(of room: Room) throws -> Table {
    try Table(
      "Models", of: all(GearModel.self, where: "room = \(room.id) ORDER BY search_key"),
      currency: room.currency,
      [
        ("Model", { .text($0.name) }), ("Kind", { .text($0.kind.name) }),
        ("Category", { .text($0.category) }),
        ("Manufacturer", { .text($0.manufacturer) }), ("Stock", { .number($0.stock) }),
        ("Units", { .number($0.kind.hasUnits ? $0.units : nil) }),
        ("Day Rate", { .money($0.dayRate) }),
        ("Week Rate", { .money($0.weekRate) }), ("Price", { .money($0.price) }),
        ("Deposit", { .money($0.deposit) }),
        ("Late Fee", { .money($0.lateFee) }),
        ("Replacement Value", { .money($0.replacementValue) }),
        (
          "Contents",
          {
            .text(
              try $0.contents.map { "\($0.quantity) x \(try self.name(of: $0.model))" }.joined(
                separator: "\n"
              ).nonEmpty)
          }
        ),
        ("Description", { .text($0.description) }),
        ("Archived", { .text($0.archived ? "yes" : "no") }),
      ], custom: \.custom)
  }

  private func people(of room: Room) throws -> Table {
    try Table(
      "People",
      of: all(Person.self, where: "room = \(room.id) ORDER BY search_key, id").filter {
        $0.erasedAt == nil
      },
      currency: room.currency,
      [
        ("Name", { .text($0.name) }), ("Number", { .text($0.number) }),
        ("Email", { .text($0.email) }),
        ("Username", { .text($0.username) }), ("Phone", { .text($0.phone) }),
        ("Address", { .text($0.address) }),
        ("Renter Type", { .text($0.renterType) }), ("Price Class", { .text($0.priceClass) }),
        ("Block", { .text($0.block) }),
        ("Notes", { .text($0.notes) }), ("Archived", { .text($0.archived ? "yes" : "no") }),
        ("Person ID", { .text($0.id.description) }),
      ])
  }

  private func classes(of room: Room) throws -> Table {
    typealias Seat = (group: RoomClass, person: Person?, role: String?)
    let seats = try all(RoomClass.self, where: "room = \(room.id) ORDER BY search_key").flatMap {
      group -> [Seat] in
      let seats: [Seat] =
        try group.instructors.map { (group, try person($0), "instructor") }
        + students(of: group.id).map { (group, try person($0), "student") }
      return seats.isEmpty ? [(group, nil, nil)] : seats
    }
    return try Table(
      "Classes", of: seats, currency: room.currency,
      [
        ("Class", { .text($0.group.name) }), ("Section", { .text($0.group.section) }),
        ("Term", { .text($0.group.term) }),
        ("Role", { .text($0.role) }), ("Name", { .text($0.person?.name) }),
        ("Number", { .text($0.person?.number) }),
        ("Person ID", { .text($0.person?.id.description) }),
      ])
  }

  private func bookings(of room: Room) throws -> Table {
    typealias Line = (booking: Booking, line: Booking.Line)
    let lines = try all(BookingRecord.self, where: "room = \(room.id) ORDER BY number").flatMap {
      record -> [Line] in
      let booking = try present(record, isAdmitted: true)
      return booking.lines.filter { $0.partOf == nil }.map { (booking, $0) }
    }
    let head: [(String, (Line) throws -> Table.Cell)] = [
      ("Booking", { .number($0.booking.number) }), ("Status", { .text($0.booking.status.name) }),
      ("From", { .time($0.booking.from) }), ("To", { .time($0.booking.to) }),
      ("Model", { .text($0.line.model == nil ? nil : $0.line.name) }),
      ("Text", { .text($0.line.model == nil ? $0.line.name : nil) }),
      ("Quantity", { .number($0.line.quantity) }),
      ("Tags", { .text($0.line.tags.joined(separator: "\n").nonEmpty) }),
      ("Amount", { .money($0.line.amount) }), ("Total", { .money($0.booking.total) }),
      ("Balance", { .money($0.booking.balance) }),
      ("Notes", { .text($0.booking.notes) }),
    ]
    return try Table(
      "Bookings", of: lines, currency: room.currency,
      head + borrowerColumns { try self.person($0.booking.person) } + [
        ("Booking ID", { .text($0.booking.id.description) })
      ])
  }

  private func payments(of room: Room) throws -> Table {
    try Table(
      "Payments",
      of: entries(where: "room = \(room.id)").map {
        (entry: $0, booking: try outline(of: $0.booking))
      },
      currency: room.currency,
      [
        ("Date", { .time($0.entry.at.in(room.zone)) }), ("Booking", { .number($0.booking.number) }),
        ("Borrower", { .text(try self.person($0.booking.person).name) }),
        ("Kind", { .text($0.entry.kind.name) }),
        ("Amount", { .money($0.entry.amount) }),
        ("Currency", { .text($0.entry.currency.description) }),
        ("Method", { .text($0.entry.method) }), ("Note", { .text($0.entry.note) }),
        ("Taken By", { .text($0.entry.by) }),
        ("Booking ID", { .text($0.entry.booking.description) }),
        ("Payment ID", { .text($0.entry.id.description) }),
      ])
  }

  private func borrowerColumns<Item>(_ person: @escaping (Item) throws -> Person?) -> [(
    String, (Item) throws -> Table.Cell
  )] {
    [
      ("Borrower", { .text(try person($0)?.name) }),
      ("Borrower Number", { .text(try person($0)?.number) }),
      ("Borrower Email", { .text(try person($0)?.email) }),
      ("Borrower ID", { .text(try person($0)?.id.description) }),
    ]
  }
}
