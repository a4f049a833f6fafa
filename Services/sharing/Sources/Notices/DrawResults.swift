import GearbusDatabase

/// Tells everybody in a draw what became of their wishes.
struct DrawResults: Sendable {
  let inventory: any InventoryService
  let mails: RoomMails
  let jobs: JobQueue

  /// Once a draw is confirmed, adds a job for each entrant.
  func examine(_ id: Draw.ID) async throws -> JobCompletion {
    guard let draw = try await inventory.call(ListDraws(id: id)).items.first,
      draw.status == .confirmed
    else { return { _ in .done } }
    let people = try await inventory.items(ListDrawEntries(draw: id, limit: Limits.pageItems)).all()
      .map(\.person)
    return { transaction in
      guard try MailedStore(transaction).isNew(draw.status.name, for: id, of: nil) else {
        return .done
      }
      for person in people { try jobs.add(.drawResult(id, person: person), in: transaction) }
      return .done
    }
  }

  func tell(_ entrant: Person.ID, of id: Draw.ID) async throws -> JobCompletion {
    guard let person = try await inventory.person(entrant), person.email != nil,
      let draw = try await inventory.call(ListDraws(id: id)).items.first,
      let entry = try await inventory.call(ListDrawEntries(draw: id, person: entrant)).items.first,
      let outcomes = entry.outcomes
    else { return { _ in .done } }
    let room = try await inventory.room(draw.room)
    let ids = outcomes.compactMap(\.booking)
    let bookings =
      try await ids.isEmpty ? [] : inventory.call(ListBookings(room: room.id, ids: ids)).items
    let result = zip(entry.wishes, outcomes).enumerated().map { rank, pair in
      let number = bookings.first { $0.id == pair.1.booking }?.number
      return "Wish \(rank + 1): \(Self.words(for: pair.0, pair.1, bookedAs: number, in: room))"
    }
    return { transaction in
      let values = try [
        "draw": draw.name, "place": entry.place.map(String.init) ?? "",
        "entrants": String(draw.entrants), "result": result.joined(separator: "\n\n"),
        "link": mails.link(to: "draws/\(draw.id)", in: transaction),
      ]
      try mails.queue(.drawResult, to: person, of: room, values: values, in: transaction)
      return .done
    }
  }

  private static func words(
    for wish: DrawWish, _ outcome: DrawOutcome, bookedAs number: Int?, in room: Room
  ) -> String {
    let booked = number.map { "booking \($0)" } ?? "booked"
    let heading =
      switch outcome.choice {
      case nil: outcome.waits ? "not booked, and on the waiting list" : "not booked"
      case 0: booked
      default: "\(booked), for one of your alternatives"
      }
    let choice = wish.choices.dropFirst(max(0, outcome.choice ?? 0)).first.map { choice in
      let gear = choice.lines.map { "\($0.quantity) × \($0.name ?? "gear")" }
      let times = [choice.from, choice.to].compactMap { $0.moment(in: room.zone)?.dayAndMinute }
      return "\(gear.joined(separator: ", ")), \(times.joined(separator: " to "))"
    }
    return [heading, choice, outcome.reason].compactMap(\.self).joined(separator: "\n")
  }
}
