import GearbusServiceHost

/// Makes the calendars that people subscribe to.
struct CalendarFeeds: Sendable {
  private static let eventLimit = 5000
  private static let history = Duration.days(60)

  let inventory: any InventoryService
  let now: @Sendable () -> Timestamp

  /// A calendar of more than one person's bookings names each borrower.
  func feed(named name: String, room id: Room.ID, person: Person.ID?, model: GearModel.ID?)
    async throws -> Attachment
  {
    let room = try await inventory.room(id)
    let now = now()
    let request = ListBookings(
      room: id, person: person, model: model, from: RoomTime(now - Self.history), sort: "-to",
      limit: Limits.pageItems)
    let events = try await inventory.items(request).prefix(Self.eventLimit)
      .reduce(into: [CalendarFile.Event]()) {
        $0.append(.init($1, in: room, naming: person == nil))
      }
    return CalendarFile.feed(named: name, events: events, at: now)
  }
}
