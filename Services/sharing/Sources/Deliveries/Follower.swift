import GearbusDatabase

/// Turns other services' changes into jobs, in the transaction that moves the feed's cursor.
struct Follower: Sendable {
  let office: Office

  @Sendable func takeFromInventory(_ change: Change, in transaction: Transaction) throws {
    let queue = office.queue(transaction)
    switch change.kind {
    case "booking": try queue.add(.examine(.init(change.id)), id: change.id)
    case "handOver" where change.version == 1:
      try Self.queueAgreement(.init(change.id), room: change.room.map { Room.ID($0) }, in: queue)
    case ErasePerson.changeKind: try queue.add(.erasePerson(.init(change.id)))
    default: break
    }
    try Webhooks(office: office).announce(change, in: transaction)
  }

  @Sendable func takeFromAuth(_ change: Change, in transaction: Transaction) throws {
    if change.kind == IssueMailedLink.changeKind {
      try office.queue(transaction).add(.accountLink(change.id))
    }
    if change.kind == EraseAccount.changeKind {
      try office.queue(transaction).add(.eraseAccount(.init(change.id)))
    }
  }

  /// After changes have been missed, looks at every open booking and every erased person.
  @Sendable func catchUp() async throws {
    for try await room in office.inventory.items(ListRooms()) {
      for status in [Booking.State.confirmed, .out] {
        let bookings = try await office.inventory.items(
          ListBookings(room: room.id, status: status, limit: Limits.pageItems)
        ).all()
        try await office.database.write { transaction in
          let queue = office.queue(transaction)
          for booking in bookings {
            try queue.add(.examine(booking.id), id: booking.id.description)
            for id in Set(booking.lines.flatMap(\.pieces).compactMap(\.handOver))
            where try !transaction.exists("agreements WHERE hand_over = \(id)") {
              try Self.queueAgreement(id, room: room.id, in: queue)
            }
          }
        }
      }
      for try await person in office.inventory.items(
        ListPeople(room: room.id, archived: true, limit: Limits.pageItems))
      where person.erasedAt != nil {
        try await office.database.write { try office.queue($0).add(.erasePerson(person.id)) }
      }
    }
  }

  private static func queueAgreement(_ id: HandOver.ID, room: Room.ID?, in queue: JobQueue) throws {
    try queue.add(
      .agreement(id), .init(room: room, subject: "The agreement of hand-over \(id)"),
      id: id.description)
  }
}
