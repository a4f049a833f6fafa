import GearbusServiceHost

extension Command {
  static let modelShow = Command(
    "model show", ["MODEL"], summary: "Show all that is known of a model",
    options: [Option("photo", "FILE", help: "save its main photo here"), .room, .json],
    example: "gear model show camera"
  ) { arguments in
    let session = try await Session(arguments)
    let found = try await session.model(arguments.operands[0])
    let model =
      try await session.client.call(ListModels(id: found.id, include: ["tags"])).items.first
      ?? found
    let format = try await session.room(arguments).currency.format
    let names = try await Dictionary(session.models().map { ($0.id, $0.name) }) { $1 }
    let classRates = model.classRates.map {
      "\($0.priceClass) "
        + [$0.dayRate, $0.weekRate, $0.price].map { $0.map(format) ?? "-" }.joined(separator: " / ")
    }
    let facts: KeyValuePairs<String, String?> = [
      "Kind": model.kind.name + (model.archived ? ", archived" : ""), "Category": model.category,
      "Manufacturer": model.manufacturer, "Description": model.description,
      "Stock": model.stock.map(String.init), "Tags": model.included?.tags?.joined(separator: ", "),
      "Holds": model.contents.map { "\($0.quantity)x \(names[$0.model] ?? $0.model.description)" }
        .joined(separator: ", "),
      "Day rate": model.dayRate.map(format), "Week rate": model.weekRate.map(format),
      "Once": model.price.map(format), "Day / week / once": classRates.joined(separator: "; "),
      "Deposit": model.deposit.map(format), "Late fee": model.lateFee.map(format),
      "Replacement": model.replacementValue.map(format),
      "Only for": model.renterTypes.joined(separator: ", "),
      "Photos": model.photos.isEmpty ? nil : String(model.photos.count),
    ]
    if let path = arguments["photo"],
      let photo = try await session.client.send(GetPhoto(model: model.id)).attachments.first
    {
      try Terminal.output(photo, to: path)
      guard path != "-" else { return }
    }
    try Terminal.show(model, arguments) {
      "\(model.name)\n\(Facts.render(facts, custom: model.custom))"
    }
  }

  static let unitShow = Command(
    "unit show", ["TAG"], summary: "Show all that is known of a unit, and who has it",
    options: [.json], example: "gear unit show CAM-001"
  ) { arguments in
    let session = try await Session(arguments)
    let found = try await session.unit(arguments.operands[0])
    let unit =
      try await session.client.call(ListUnits(id: found.id, include: ["booking", "repairs"])).items
      .first ?? found
    let currency = try await session.room(unit.room.description).currency
    let kitCase = try await session.client.call(ListUnits(id: unit.packedIn ?? "")).items.first
    let facts: KeyValuePairs<String, String?> = [
      "Out on": unit.included?.booking.map {
        "booking \($0.number), \($0.personName), due \($0.endText)\($0.overdue ? ", overdue" : "")"
      },
      "In repair": unit.included?.repairs?.map {
        "\($0.from.dayAndMinute) to \($0.to?.dayAndMinute ?? "open-ended")"
      }.joined(separator: "; "),
      "Condition": unit.condition.name + (unit.conditionNote.map { ": \($0)" } ?? ""),
      "Name": unit.name, "Serial": unit.serial, "Location": unit.location,
      "Packed in": kitCase?.tag, "Purchased": unit.purchaseDate?.description,
      "Cost": unit.purchaseCost.map(currency.format), "Supplier": unit.supplier,
      "Notes": unit.notes,
    ]
    try Terminal.show(unit, arguments) {
      "\(unit.tag)  \(unit.modelName)\n\(Facts.render(facts, custom: unit.custom))"
    }
  }
}
