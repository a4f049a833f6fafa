import GearbusServiceHost

extension Command {
  private static let unitOptions = [
    Option(
      "condition", "CONDITION",
      help: "ok, noted, minor-fault, or out of the pool: broken, not-for-loan, lost or retired"),
    Option("condition-note", "TEXT", help: "what there is to know about that"),
    Option("name", "NAME", help: "a name of its own"),
    Option("serial", "TEXT", help: "its serial number"),
    Option("location", "PLACE", help: "where it is kept"),
    Option("purchase-date", "DAY", help: "such as 2030-09-01"),
    Option("purchase-cost", "AMOUNT", help: "what it cost"),
    Option("supplier", "NAME", help: "who sold it"),
    Option("packed-in", "TAG", help: "the kit's case that it goes out with"),
    Option("notes", "TEXT", help: "anything else"), .custom, .room, .json,
  ]

  static let unitAdd = Command(
    "unit add", ["MODEL", "TAG"], summary: "Add a tagged unit", options: unitOptions,
    example: "gear unit add camera CAM-003 --serial S-1003"
  ) { arguments in
    let session = try await Session(arguments)
    let edit = try await unitEdit(arguments, session)
    let model = try await session.model(arguments.operands[0])
    let unit = try await session.client.call(
      CreateUnit(
        model: model.id, tag: arguments.operands[1], name: edit.name, serial: edit.serial,
        location: edit.location, notes: edit.notes, purchaseDate: edit.purchaseDate,
        purchaseCost: edit.purchaseCost, supplier: edit.supplier, condition: edit.condition,
        conditionNote: edit.conditionNote, packedIn: edit.packedIn, custom: edit.custom))
    try Terminal.show(unit, arguments) { table([unit]) }
  }

  static let unitSet = Command(
    "unit set", ["TAG"], summary: "Change a unit's condition or particulars, or replace its tag",
    details: Changes.help,
    options: [
      Option("tag", "TAG", help: "a new tag"),
      Option("model", "MODEL", help: "move it to another model"),
    ] + unitOptions,
    example: "gear unit set CAM-001 --condition broken --condition-note \"Dead pixel row\""
  ) { arguments in
    let session = try await Session(arguments)
    var request = try await unitEdit(arguments, session)
    request.id = try await session.unit(arguments.operands[0]).id
    request.tag = arguments["tag"]
    if let name = arguments["model"] { request.model = try await session.model(name).id }
    let unit = try await session.client.call(request)
    try Terminal.show(unit, arguments) { table([unit]) }
    if !unit.condition.isLendable { try await warnOfRisks(to: unit.model, session) }
  }

  static let unitList = Command(
    "unit list", ["[TEXT]"], summary: "List tagged units, and where they are",
    details: "TEXT is any part of a tag, a serial, or a unit's or model's name.",
    options: [
      Option("out", help: "only those that are out"),
      Option("condition", "CONDITION", help: "only those in this condition"), .room, .json,
    ], example: "gear unit list camera --out"
  ) { arguments in
    let request = ListUnits(
      search: arguments.operands.first, condition: try arguments.choice("condition"),
      out: arguments.has("out") ? true : nil, limit: Limits.pageItems)
    let units = try await Session(arguments).client.items(request).all()
    try Terminal.show(units, arguments) { table(units) }
  }

  static let unitDelete = Command(
    "unit delete", ["TAG"], summary: "Delete a unit that was never on a booking",
    example: "gear unit delete CAM-003"
  ) { arguments in
    let session = try await Session(arguments)
    let unit = try await session.unit(arguments.operands[0])
    try await session.client.call(DeleteUnit(id: unit.id))
    Terminal.print("Deleted \(unit.tag).")
  }

  static let repairAdd = Command(
    "repair add", ["TAG"], summary: "Take a unit out of the pool for a time",
    details: Values.timeHelp,
    options: [
      Option("from", "TIME", help: "the start (default: now)"),
      Option("to", "TIME", help: "the end (default: open)"),
      Option("note", "TEXT", help: "what is wrong"), .json,
    ],
    example: "gear repair add CAM-001 --to +7d --note \"Sensor cleaning\""
  ) { arguments in
    let session = try await Session(arguments)
    let unit = try await session.unit(arguments.operands[0])
    let (from, to) = try Values.period(arguments, in: await session.room(unit.room.description))
    let repair = try await session.client.call(
      CreateRepair(tag: unit.tag, from: from, to: to, note: arguments["note"]))
    try Terminal.show(repair, arguments) { table([repair]) }
    try await warnOfRisks(to: unit.model, session)
  }

  static let repairEnd = Command(
    "repair end", ["TAG"], summary: "End a unit's repair now, or call off its next",
    example: "gear repair end CAM-001"
  ) { arguments in
    let session = try await Session(arguments)
    let unit = try await session.unit(arguments.operands[0])
    guard
      let repair = try await session.client.call(ListRepairs(unit: unit.id, over: false)).items
        .first
    else {
      throw ServiceError(.notFound, "\(unit.tag) is not in repair, and none is planned.")
    }
    if repair.from < .now {
      try await session.client.call(
        UpdateRepair(id: repair.id, to: .at(RoomTime(.now)), version: repair.version))
    } else {
      try await session.client.call(DeleteRepair(id: repair.id))
    }
    Terminal.print("\(unit.tag) is no longer in repair from \(repair.from.dayAndMinute).")
  }

  static let repairList = Command(
    "repair list", summary: "List repairs that are not over", options: [.room, .json],
    example: "gear repair list"
  ) { arguments in
    let repairs = try await Session(arguments).client.items(ListRepairs(over: false)).all()
    try Terminal.show(repairs, arguments) { table(repairs) }
  }

  static func table(_ units: [GearUnit]) -> String {
    Table.render(
      units, empty: "No units. `gear import FILE` and `gear model add` add some.",
      .text("TAG") { $0.tag }, .text("MODEL") { $0.modelName },
      .text("STATE") {
        $0.booking != nil ? "out" : $0.condition.isLendable ? "in" : $0.condition.name
      },
      .text("CONDITION") {
        $0.condition == .minorFault
          ? "minor fault\($0.conditionNote.map { ": \($0)" } ?? "")" : $0.conditionNote
      },
      .text("NAME") { $0.name }, .text("SERIAL") { $0.serial }, .text("LOCATION") { $0.location })
  }

  private static func table(_ repairs: [Repair]) -> String {
    Table.render(
      repairs, empty: "Nothing is in repair.", .text("TAG") { $0.tag },
      .text("FROM") { $0.from.dayAndMinute }, .text("TO") { $0.to?.dayAndMinute ?? "open-ended" },
      .text("NOTE") { $0.note })
  }

  private static func warnOfRisks(to model: GearModel.ID, _ session: Session) async throws {
    let affected = try await session.client.call(ListBookings(model: model, atRisk: true)).items
    for warning in DeskResult(bookings: [], affected: affected).warnings { Terminal.warn(warning) }
  }

  /// The options as an edit that names no unit yet.
  private static func unitEdit(_ arguments: Arguments, _ session: Session) async throws
    -> UpdateUnit
  {
    let read = Changes(arguments, currency: try await session.room(arguments).currency)
    var edit = try UpdateUnit(
      id: "", name: arguments["name"], serial: arguments["serial"], location: arguments["location"],
      notes: arguments["notes"], purchaseDate: read.day("purchase-date"),
      purchaseCost: read.amount("purchase-cost"), supplier: arguments["supplier"],
      condition: arguments.choice("condition"), conditionNote: arguments["condition-note"],
      custom: read.custom(), clear: read.clear)
    if let tag = arguments["packed-in"] {
      edit.packedIn = tag.isEmpty ? "" : try await session.unit(tag).id
    }
    return edit
  }
}
