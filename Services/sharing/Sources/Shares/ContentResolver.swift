import GearbusDatabase

/// Looks content up as the caller, so that nobody can share what they may not read.
struct ContentResolver: Sendable {
  let database: Database
  let inventory: any InventoryService

  /// The title is the first item's, and the room that of the first which has one.
  func resolve(_ first: ShareContent, and extra: [ShareContent]?, in room: Room.ID?, for call: Call)
    async throws -> ResolvedContent
  {
    var all = try await resolve(first, in: room, for: call)
    for content in extra ?? [] {
      let found = try await resolve(content, in: room, for: call)
      all.items += found.items
      all.people += found.people
      all.room = all.room ?? found.room
    }
    return all
  }

  private func resolve(_ content: ShareContent, in room: Room.ID?, for call: Call) async throws
    -> ResolvedContent
  {
    switch content.kind {
    case .text: .init(items: [.text(content.text ?? "")], title: "A note")
    case .drawing: .init(items: [.drawing(content.strokes ?? [])], title: "A drawing")
    case .file: try await file(content.file ?? "", for: call)
    case .calendar: try await calendar(content, in: room, for: call)
    default: try await bookingOrAgreement(content, for: call)
    }
  }

  private func file(_ id: StoredFile.ID, for call: Call) async throws -> ResolvedContent {
    let file = try await database.read { try $0.files.find(id, for: call.caller) }
    guard file.isComplete else {
      throw ServiceError(.conflict, field: "file", "has not been uploaded to its end")
    }
    return .init(items: [.file(.init(file))], title: file.name)
  }

  private func bookingOrAgreement(_ content: ShareContent, for call: Call) async throws
    -> ResolvedContent
  {
    let booking = try await inventory.booking(content.booking ?? "", for: call)
    var resolved = ResolvedContent(
      items: [.booking(booking.id)], title: "Booking \(booking.number)", room: booking.room,
      people: [booking.person])
    if content.kind == .agreement {
      let id = try await inventory.checkOut(content.handOver, of: booking.id, for: call).id
      resolved.items = [.agreement(id, of: booking.id)]
      resolved.title = "Loan agreement \(booking.number)"
    }
    return resolved
  }

  private func calendar(_ content: ShareContent, in named: Room.ID?, for call: Call) async throws
    -> ResolvedContent
  {
    let user = try call.caller.requireUser()
    let model = try await content.model.asyncMap {
      try await inventory.call(ListModels(id: $0), options: call.asCaller).items.first
        .orNotFound("model", "names no model")
    }
    let room = try await inventory.room(model?.room ?? named)
    if content.person == nil, user.role(in: room.id).includes(.desk) {
      let name = model.map { "\($0.name) at \(room.name)" } ?? room.name
      return .init(
        items: [.calendar(room: room.id, person: nil, model: model?.id, name: name)], title: name,
        room: room.id)
    }
    guard model == nil else {
      throw ServiceError(
        .forbidden, field: "model", "has a calendar that names its borrowers, which is for the desk"
      )
    }
    let request = ListPeople(
      room: content.person == nil ? room.id : nil, id: content.person, limit: 1)
    let person = try await inventory.call(request, options: call.asCaller).items.first
      .orNotFound("person", "must be somebody whose bookings you can see")
    let name = "\(person.name) at \(try await inventory.room(person.room).name)"
    return .init(
      items: [.calendar(room: person.room, person: person.id, model: nil, name: name)], title: name,
      room: person.room, people: [person.id])
  }
}
