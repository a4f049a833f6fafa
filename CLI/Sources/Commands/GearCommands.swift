import GearbusServiceHost

extension Command {
  private static let modelOptions = [
    Option("tag", "TAG", help: "add a unit with this tag", repeats: true),
    Option("stock", "N", help: "how many there are of gear that has no tags"),
    Option("day-rate", "AMOUNT", help: "the price of one for a day, such as 45.00"),
    Option("week-rate", "AMOUNT", help: "the price of one for a week"),
    Option("category", "NAME", help: "such as Cameras"),
    Option("manufacturer", "NAME", help: "who makes it"), .room, .json,
  ]

  static let modelAdd = Command(
    "model add", ["NAME"], summary: "Add a kind of gear, with its units or its stock",
    options: modelOptions,
    example: "gear model add \"Cinema camera\" --tag CAM-001 --tag CAM-002 --day-rate 45"
  ) { arguments in
    let session = try await Session(arguments)
    let currency = try await session.room(arguments).currency
    let request = try CreateModel(
      name: arguments.operands[0], category: arguments["category"],
      manufacturer: arguments["manufacturer"], tags: arguments.all("tag"),
      stock: arguments.number("stock", in: 0...GearModel.quantityLimit),
      dayRate: Values.amount(arguments, "day-rate", in: currency),
      weekRate: Values.amount(arguments, "week-rate", in: currency))
    let model = try await session.client.call(request)
    try Terminal.show(model, arguments) { table([model], currency) }
  }

  static let modelSet = Command(
    "model set", ["MODEL"], summary: "Change a model's name, rates or stock, or add units",
    options: [Option("name", "NAME", help: "a new name")] + modelOptions,
    example: "gear model set camera --day-rate 50 --week-rate 200"
  ) { arguments in
    let session = try await Session(arguments)
    let currency = try await session.room(arguments).currency
    let request = try UpdateModel(
      id: Session.model(arguments.operands[0], among: await session.models()).id,
      name: arguments["name"], category: arguments["category"],
      manufacturer: arguments["manufacturer"], tags: arguments.all("tag"),
      stock: arguments.number("stock", in: 0...GearModel.quantityLimit),
      dayRate: Values.amount(arguments, "day-rate", in: currency),
      weekRate: Values.amount(arguments, "week-rate", in: currency))
    let model = try await session.client.call(request)
    try Terminal.show(model, arguments) { table([model], currency) }
  }

  static let modelList = Command(
    "model list", ["[TEXT]"], summary: "List the kinds of gear", options: [.room, .json],
    example: "gear model list camera"
  ) { arguments in
    let session = try await Session(arguments)
    let models = try await session.client.items(
      ListModels(search: arguments.operands.first, limit: Limits.pageItems)
    ).all()
    let currency = try await session.room(arguments).currency
    try Terminal.show(models, arguments) { table(models, currency) }
  }

  static let unitList = Command(
    "unit list", ["[MODEL]"], summary: "List tagged units, and where they are",
    options: [Option("out", help: "only those that are out"), .room, .json],
    example: "gear unit list camera --out"
  ) { arguments in
    let session = try await Session(arguments)
    var request = ListUnits(out: arguments.has("out") ? true : nil, limit: Limits.pageItems)
    if let name = arguments.operands.first {
      request.model = try Session.model(name, among: await session.models()).id
    }
    let units = try await session.client.items(request).all()
    try Terminal.show(units, arguments) {
      Table.render(
        units, empty: "No units. `gear import FILE` and `gear model add` add some.",
        .text("TAG") { $0.tag }, .text("MODEL") { $0.modelName },
        .text("STATE") {
          $0.booking != nil ? "out" : $0.condition == .ok ? "in" : $0.condition.name
        }, .text("NAME") { $0.name },
        .text("SERIAL") { $0.serial }, .text("LOCATION") { $0.location })
    }
  }

  private static func table(_ models: [GearModel], _ currency: Currency) -> String {
    Table.render(
      models, empty: "No models. `gear import FILE` and `gear model add` add some.",
      .text("MODEL") { $0.name }, .text("CATEGORY") { $0.category },
      .number("UNITS") { $0.stock == nil ? $0.units : nil }, .number("STOCK") { $0.stock },
      .number("DAY") { $0.dayRate.map(currency.format) },
      .number("WEEK") { $0.weekRate.map(currency.format) })
  }
}
