import GearbusServiceHost

extension Values {
  static let wishHelp = """
    A WISH is `GEAR @ FROM TO`, with ` | ` before each alternative. GEAR is a model with its quantity,
    or several joined by ` + `. A span in TO counts from FROM. Without times it is for the whole period.
    """
}

extension Invocation {
  /// Each `--wish`, in the order given.
  func wishes(in draw: Draw, among models: [GearModel], of room: Room) throws -> [DrawWish] {
    try all("wish").map { text in
      DrawWish(
        choices: try text.split(separator: " | ").map {
          try choice(String($0).trimmed, in: draw, among: models, of: room)
        })
    }
  }

  private func choice(_ text: String, in draw: Draw, among models: [GearModel], of room: Room)
    throws
    -> DrawChoice
  {
    let sign = text.ranges(of: " @").last
    let gear = String(text[..<(sign?.lowerBound ?? text.endIndex)]).trimmed
    // A model's own name may have a plus in it.
    let whole = Values.quantityAndName(gear).name.matchKey
    let items =
      models.contains { $0.name.matchKey == whole }
      ? [gear] : gear.split(separator: " + ").map { String($0).trimmed }
    let lines = try items.map(Values.quantityAndName).map {
      WantedGear(model: try Session.model($1, among: models).id, quantity: $0)
    }
    guard let sign else {
      return DrawChoice(from: RoomTime(draw.from), to: RoomTime(draw.to), lines: lines)
    }
    let times = text[sign.upperBound...].split(whereSeparator: \.isWhitespace).map(String.init)
    guard times.count == 2 else {
      throw UsageError(
        "--wish must look like \"Tripod @ 2031-05-05T10:00 +2d\", not \(text.quoted).")
    }
    let from = try time(times[0], named: "A wish's start", after: thisMinute, in: room.zone)
    let start = from.moment(in: room.zone) ?? draw.from
    let to = try time(times[1], named: "A wish's end", after: start, in: room.zone)
    return DrawChoice(from: from, to: to, lines: lines)
  }
}
