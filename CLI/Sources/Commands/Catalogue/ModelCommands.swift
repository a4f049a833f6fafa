import GearbusServiceHost

extension Command {
  private static let modelOptions = [
    Option(
      "kind", "KIND",
      help: "tagged, counted, consumable, kit or space (default: by the other options)"),
    Option("tag", "TAG", help: "add a unit, or a kit's case, with this tag", repeats: true),
    Option("stock", "N", help: "how many there are of gear that has no tags"),
    Option(
      "holds", "ITEM", help: "all of a kit's contents, such as \"3x XLR cable\"", repeats: true),
    Option("day-rate", "AMOUNT", help: "the price of one for a day, such as 45.00"),
    Option("week-rate", "AMOUNT", help: "the price of one for a week"),
    Option("price", "AMOUNT", help: "charged once for each, as for a consumable"),
    Option(
      "class-rate", "CLASS=DAY[/WEEK[/ONCE]]",
      help: "all rates for price classes, such as Alumni=20/80", repeats: true),
    Option("deposit", "AMOUNT", help: "for each"),
    Option("late-fee", "AMOUNT", help: "for each, and each late day"),
    Option("replacement-value", "AMOUNT", help: "what a lost one is charged at"),
    Option(
      "only-for", "RENTER-TYPE", help: "all who may book it; none for everybody", repeats: true),
    Option("category", "NAME", help: "such as Cameras"),
    Option("manufacturer", "NAME", help: "who makes it"),
    Option("description", "TEXT", help: "what borrowers should know"), .custom,
    Option("photo", "FILE", help: "add a JPEG, PNG, WebP or GIF picture", repeats: true), .room,
    .json,
  ]

  static let modelAdd = Command(
    "model add", ["NAME"], summary: "Add a kind of gear, a consumable, a kit or a space",
    options: modelOptions,
    example: "gear model add \"Cinema camera\" --tag CAM-001 --tag CAM-002 --day-rate 45"
  ) { arguments in
    try await saveModel(arguments) { edit, session in
      try await session.client.call(
        CreateModel(
          name: arguments.operands[0], kind: edit.kind, category: edit.category,
          manufacturer: edit.manufacturer, description: edit.description, tags: edit.tags,
          stock: edit.stock, contents: edit.contents, dayRate: edit.dayRate,
          weekRate: edit.weekRate, price: edit.price, classRates: edit.classRates,
          deposit: edit.deposit, lateFee: edit.lateFee, replacementValue: edit.replacementValue,
          renterTypes: edit.renterTypes, custom: edit.custom))
    }
  }

  static let modelSet = Command(
    "model set", ["MODEL"], summary: "Change or archive a model, or add units",
    details: Changes.help,
    options: [Option("name", "NAME", help: "a new name"), .archived] + modelOptions,
    example: "gear model set camera --day-rate 50 --week-rate 200"
  ) { arguments in
    try await saveModel(arguments) { edit, session in
      var request = edit
      request.id = try await session.model(arguments.operands[0]).id
      request.name = arguments["name"]
      request.archived = try arguments.yesOrNo("archived")
      return try await session.client.call(request)
    }
  }

  static let modelList = Command(
    "model list", ["[TEXT]"], summary: "List the kinds of gear",
    options: [
      Option("category", "NAME", help: "only these"),
      Option("archived", help: "only the archived ones"), .room, .json,
    ], example: "gear model list camera"
  ) { arguments in
    let session = try await Session(arguments)
    let request = ListModels(
      search: arguments.operands.first, category: arguments["category"],
      archived: arguments.has("archived"), limit: Limits.pageItems)
    let models = try await session.client.items(request).all()
    let currency = try await session.room(arguments).currency
    try Terminal.show(models, arguments) { table(models, currency) }
  }

  static let modelMerge = Command(
    "model merge", ["DOUBLE", "INTO"], summary: "Make one model of two", options: [.room, .json],
    example: "gear model merge \"Tripod (old)\" Tripod"
  ) { arguments in
    let session = try await Session(arguments)
    let model = try await session.client.call(
      MergeModels(
        id: session.model(arguments.operands[0]).id, into: session.model(arguments.operands[1]).id))
    let currency = try await session.room(arguments).currency
    try Terminal.show(model, arguments) { table([model], currency) }
  }

  static let modelDelete = Command(
    "model delete", ["MODEL"], summary: "Delete a model that was never booked, with its units",
    details: "MODEL is its whole name.", options: [.room], example: "gear model delete Tripod"
  ) { arguments in
    let session = try await Session(arguments)
    let model = try await session.model(arguments.operands[0])
    try Session.requireWhole(arguments.operands[0], among: [model.name, model.id.description])
    try await session.client.call(DeleteModel(id: model.id))
    Terminal.print("Deleted \(model.name).")
  }

  /// `save` gets the options as an edit that names no model yet.
  private static func saveModel(
    _ arguments: Arguments, _ save: (UpdateModel, Session) async throws -> GearModel
  ) async throws {
    let photos = try arguments.all("photo").map {
      try Terminal.input($0, limit: AddPhoto.byteLimit)
    }
    let session = try await Session(arguments)
    let currency = try await session.room(arguments).currency
    let read = Changes(arguments, currency: currency)
    let contents = try await Values.counts(arguments, "holds", session: session)?.map {
      GearModel.Content(model: $0.model, quantity: $0.quantity)
    }
    let rates = try arguments.list("class-rate")?.map { text in
      let (name, value) = try Values.pair(text, option: "class-rate", like: "Alumni=20/80")
      let amounts =
        try value.split(separator: "/", maxSplits: 2, omittingEmptySubsequences: false)
        .map {
          try $0.isEmpty ? nil : Values.amount(String($0), named: "--class-rate", in: currency)
        } + [nil, nil]
      return GearModel.ClassRate(
        priceClass: name, dayRate: amounts[0], weekRate: amounts[1], price: amounts[2])
    }
    let edit = try UpdateModel(
      id: "", kind: arguments.choice("kind"), category: arguments["category"],
      manufacturer: arguments["manufacturer"], description: arguments["description"],
      tags: arguments.all("tag"), stock: arguments.number("stock", in: 0...GearModel.quantityLimit),
      contents: contents, dayRate: read.amount("day-rate"),
      weekRate: read.amount("week-rate"), price: read.amount("price"), classRates: rates,
      deposit: read.amount("deposit"), lateFee: read.amount("late-fee"),
      replacementValue: read.amount("replacement-value"), renterTypes: arguments.list("only-for"),
      custom: read.custom(), clear: read.clear)
    var model = try await save(edit, session)
    for photo in photos {
      model = try await session.client.send(AddPhoto(model: model.id), attachments: [photo]).reply
    }
    try Terminal.show(model, arguments) { table([model], currency) }
  }

  static func table(_ models: [GearModel], _ currency: Currency) -> String {
    Table.render(
      models, empty: "No models. `gear import FILE` and `gear model add` add some.",
      .text("MODEL") { $0.name },
      .text("KIND") { $0.kind == .tagged || $0.kind == .counted ? nil : $0.kind.name },
      .text("CATEGORY") { $0.category },
      .number("UNITS") { $0.kind == .tagged || $0.units > 0 ? $0.units : nil },
      .number("STOCK") { $0.stock }, .number("DAY") { $0.dayRate.map(currency.format) },
      .number("WEEK") { $0.weekRate.map(currency.format) },
      .number("ONCE") { $0.price.map(currency.format) },
      .text("ONLY FOR") { $0.renterTypes.joined(separator: ", ") })
  }
}
