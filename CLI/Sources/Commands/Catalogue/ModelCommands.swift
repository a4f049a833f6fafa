import GearbusServiceHost

extension Command {
  static let modelAdd = Command(
    "model add", ["NAME"], summary: "Add a kind of gear, a consumable, a kit or a space",
    options: ModelOptions.all,
    example: "gear model add \"Cinema camera\" --tag CAM-001 --tag CAM-002 --day-rate 45"
  ) { invocation in
    try await saveModel(invocation) { edit, session in
      var edit = edit
      edit.name = invocation.operands[0]
      edit.stock = edit.stock ?? edit.stockChange
      return try await session.client.call(CreateModel(fieldsOf: edit))
    }
  }

  static let modelSet = Command(
    "model set", ["MODEL"], summary: "Change or archive a model, or add units",
    details: EditReader.help,
    options: [
      Option("name", "NAME", help: "a new name"), .archived,
      Option(
        "bookings-follow", "yes|no",
        help: "whether coming bookings get a kit's new contents (default: ask)"), .override,
    ] + ModelOptions.all,
    example: "gear model set camera --day-rate 50 --week-rate 200"
  ) { invocation in
    try await saveModel(invocation) { edit, session in
      var request = edit
      request.id = try await session.model(invocation.operands[0]).id
      request.name = invocation["name"]
      request.archived = try invocation.yesOrNo("archived")
      _ = try invocation.yesOrNo("bookings-follow")
      return try await session.client.call(request)
    }
  }

  static let modelList = Command(
    "model list", ["[TEXT]"], summary: "List the kinds of gear",
    options: [
      Option("category", "NAME", help: "only these"),
      Option("archived", help: "only the archived ones"), .room, .json,
    ], example: "gear model list camera"
  ) { invocation in
    let session = try await Session(invocation)
    let request = ListModels(
      search: invocation.operands.first, category: invocation["category"],
      archived: invocation.has("archived"), limit: Limits.pageItems)
    let models = try await session.client.items(request).all()
    let currency = try await session.room(invocation).currency
    try invocation.show(models) { table(models, currency) }
  }

  static let modelShow = Command(
    "model show", ["MODEL"], summary: "Show all that is known of a model",
    options: [Option("photo", "FILE", help: "save its main photo here"), .room, .json],
    example: "gear model show camera"
  ) { invocation in
    let session = try await Session(invocation)
    let found = try await session.model(invocation.operands[0])
    let model =
      try await session.client.call(ListModels(id: found.id, include: ["tags"])).items.first
      ?? found
    let currency = try await session.room(invocation).currency
    let names = try await Dictionary(session.models().map { ($0.id, $0.name) }) { $1 }
    if let path = invocation["photo"],
      let photo = try await session.client.send(GetPhoto(model: model.id)).attachments.first
    {
      try invocation.terminal.save(photo, to: path)
      guard path != "-" else { return }
    }
    let rules = try await session.client.items(ListRules(model: model.id)).all()
    try invocation.show(model) {
      "\(model.name)\n\(ModelOptions.details(of: model, names: names, in: currency))"
        + (rules.isEmpty ? "" : "\n\n\(LoanRule.table(rules))")
    }
  }

  static let modelMerge = Command(
    "model merge", ["DOUBLE", "INTO"], summary: "Make one model of two", options: [.room, .json],
    example: "gear model merge \"Tripod (old)\" Tripod"
  ) { invocation in
    let session = try await Session(invocation)
    let model = try await session.client.call(
      MergeModels(
        id: session.model(invocation.operands[0]).id, into: session.model(invocation.operands[1]).id
      ))
    let currency = try await session.room(invocation).currency
    try invocation.show(model) { table([model], currency) }
  }

  static let modelDelete = Command(
    "model delete", ["MODEL"], summary: "Delete a model that was never booked, with its units",
    details: "MODEL is its whole name.", options: [.room], example: "gear model delete Tripod"
  ) { invocation in
    let session = try await Session(invocation)
    let model = try await session.model(invocation.operands[0])
    try NameMatch.requireWhole(invocation.operands[0], among: [model.name, model.id.description])
    try await session.client.call(DeleteModel(id: model.id))
    try invocation.terminal.print("Deleted \(model.name).")
  }

  /// `save` gets the options as an edit that names no model yet.
  private static func saveModel(
    _ invocation: Invocation, _ save: (UpdateModel, Session) async throws -> GearModel
  ) async throws {
    let photos = try invocation.all("photo").map {
      try invocation.terminal.read($0, limit: AddPhoto.byteLimit)
    }
    let session = try await Session(invocation)
    let currency = try await session.room(invocation).currency
    let edit = try await ModelOptions.edit(invocation, session, in: currency)
    var model = try await save(edit, session)
    let outdated = model.included?.outdatedBookings
    for photo in photos {
      model = try await session.client.send(AddPhoto(model: model.id), attachments: [photo]).reply
    }
    try invocation.show(model) { table([model], currency) }
    if let outdated { try await offerNewContents(of: model, to: outdated, session, invocation) }
  }

  static func table(_ models: [GearModel], _ currency: Currency) -> String {
    Table.render(
      models, empty: "No models. `gear import FILE` and `gear model add` add some.",
      .text("MODEL") { $0.name },
      .text("KIND") { $0.kind == .tagged || $0.kind == .counted ? nil : $0.kind.name },
      .text("CATEGORY") { $0.category },
      .number("UNITS") { $0.kind == .tagged || $0.units > 0 ? $0.units : nil },
      .number("STOCK") { $0.stock }, .number("REORDER AT") { $0.reorderLevel },
      .number("DAY") { ($0.dayRate ?? $0.partRates?.dayRate).map(currency.format) },
      .number("WEEK") { ($0.weekRate ?? $0.partRates?.weekRate).map(currency.format) },
      .number("ONCE") { ($0.price ?? $0.partRates?.price).map(currency.format) },
      .text("ONLY FOR") { $0.renterTypes.joined(separator: ", ") })
  }
}
