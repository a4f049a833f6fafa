import GearbusServiceHost

extension [WantedGear] {
  var text: String {
    map { line in
      let tags = line.tags?.joined(separator: ", ").nonEmpty.map { " (\($0))" } ?? ""
      return (line.quantity > 1 ? "\(line.quantity)x " : "") + (line.name ?? line.model.description)
        + tags
    }.joined(separator: " + ")
  }
}

extension Draw {
  static func table(_ draws: [Draw]) -> String {
    Table.render(
      draws, empty: "No draws.", .text("DRAW") { $0.name }, .text("STATUS") { $0.status.name },
      .text("FROM") { $0.from.dayAndMinute }, .text("TO") { $0.to.dayAndMinute },
      .text("CLOSES") { $0.closesAt.dayAndMinute }, .number("ENTRANTS") { $0.entrants })
  }

  /// A member is not shown the names of models that they may not borrow.
  func text(naming known: [GearModel]) -> String {
    let details = DetailList.render([
      "Gear": known.filter { models.contains($0.id) }.map(\.name).joined(separator: ", "),
      "Period": "\(from.dayAndMinute) to \(to.dayAndMinute)",
      "Wishes":
        "up to \(mostWishes) each, from \(opensAt.dayAndMinute) until \(closesAt.dayAndMinute)",
      "Entrants": String(entrants), "Seed": seed, "Seed's SHA-256": seedDigest,
    ])
    return "\(name): \(status)\n\(details)"
  }
}

extension DrawEntry {
  /// `numbers` has those of the bookings that the draw has made.
  func text(in room: Room, numbers: [Booking.ID: Int] = [:]) -> String {
    var lines = [(place.map { "\($0). " } ?? "") + personName]
    for (rank, wish) in wishes.enumerated() {
      let outcome = outcomes?.dropFirst(rank).first
      for (index, choice) in wish.choices.enumerated() {
        let times = [choice.from, choice.to].compactMap { $0.moment(in: room.zone)?.dayAndMinute }
        let result = outcome?.mark(forChoice: index, numbers: numbers).map { "  => \($0)" } ?? ""
        let label = (index == 0 ? "Wish \(rank + 1):" : "or").padded(toWidth: 8, onLeft: true)
        lines.append("  \(label) \(choice.lines.text), \(times.joined(separator: " to "))\(result)")
      }
      let adjustment = adjustments?.first { $0.wish == rank }.map {
        "Staff \($0.kind == .first ? "put it first" : "refused it"): \($0.reason)"
      }
      let remarks = [adjustment, outcome?.reason == adjustment ? nil : outcome?.reason]
      lines += remarks.compactMap { $0.map { String(repeating: " ", count: 11) + $0 } }
    }
    return lines.joined(separator: "\n")
  }
}

extension DrawOutcome {
  fileprivate func mark(forChoice index: Int, numbers: [Booking.ID: Int]) -> String? {
    guard let choice else { return index > 0 ? nil : waits ? "waiting list" : "not granted" }
    return index != choice
      ? nil : booking.flatMap { numbers[$0] }.map { "booking \($0)" } ?? "granted"
  }
}

extension DrawResult {
  var summary: String {
    let wishes = counted(entries.map(\.wishes.count).reduce(0, +), "wish", plural: "wishes")
    let people = counted(entries.count, "person", plural: "people")
    return
      "\(draw.status == .confirmed ? "Booked" : "It would book") \(granted) of \(wishes), for \(served) of \(people)."
  }
}
