import GearbusDatabase

/// Turns other services' changes into jobs, in the transaction that moves the feed's cursor.
struct ChangeConsumer: Sendable {
  let database: Database
  let inventory: any InventoryService
  let jobs: JobQueue
  let webhookEvents: WebhookEvents

  @Sendable func applyFromInventory(_ change: Change, in transaction: Transaction) throws {
    let room = change.room.map { Room.ID($0) }
    switch change.kind {
    case "booking": try queueExamination(.init(change.id), room: room, in: transaction)
    case "handOver" where change.version == 1:
      try queueAgreement(.init(change.id), room: room, in: transaction)
    case ErasePerson.changeKind: try jobs.add(.erasePerson(.init(change.id)), in: transaction)
    default: break
    }
    try webhookEvents.announce(change, in: transaction)
  }

  @Sendable func applyFromAuth(_ change: Change, in transaction: Transaction) throws {
    switch change.kind {
    case IssueMailedLink.changeKind: try jobs.add(.accountLink(change.id), in: transaction)
    case EraseAccount.changeKind: try jobs.add(.eraseAccount(.init(change.id)), in: transaction)
    default: break
    }
  }

  /// After changes have been missed, looks at every open booking and every erased person.
  @Sendable func resync() async throws {
    for try await room in inventory.items(ListRooms()) {
      for status in [Booking.State.confirmed, .out] {
        let bookings = try await inventory.items(
          ListBookings(room: room.id, status: status, limit: Limits.pageItems)
        ).all()
        try await database.write { for booking in bookings { try resync(booking, in: $0) } }
      }
      let archived = ListPeople(room: room.id, archived: true, limit: Limits.pageItems)
      for try await person in inventory.items(archived) where person.erasedAt != nil {
        try await database.write { try jobs.add(.erasePerson(person.id), in: $0) }
      }
    }
  }

  private func resync(_ booking: Booking, in transaction: Transaction) throws {
    try queueExamination(booking.id, room: booking.room, in: transaction)
    for id in Set(booking.lines.flatMap(\.pieces).compactMap(\.handOver))
    where try !AgreementStore(transaction).has(id) {
      try queueAgreement(id, room: booking.room, in: transaction)
    }
  }

  /// Under the booking's own id, so that a burst of changes makes one job.
  private func queueExamination(_ id: Booking.ID, room: Room.ID?, in transaction: Transaction)
    throws
  {
    try jobs.add(.examine(id), .init(room: room), id: id.description, in: transaction)
  }

  private func queueAgreement(_ id: HandOver.ID, room: Room.ID?, in transaction: Transaction) throws
  {
    try jobs.add(
      .agreement(id), .init(room: room, subject: "The agreement of hand-over \(id)"),
      id: id.description, in: transaction)
  }
}
