import Foundation
import GearbusDatabase
import GearbusInk

/// Content whose sharer was allowed to read it. It is made into a file when it is delivered or opened.
enum Item: Codable, Sendable {
  case text(String)
  case file(StoredFile)
  case drawing([Stroke])
  case booking(Booking.ID)
  case agreement(HandOver.ID, of: Booking.ID)
  case calendar(room: Room.ID, person: Person.ID?, model: GearModel.ID?, name: String)

  var kind: ShareContent.Kind {
    switch self {
    case .text: .text
    case .file: .file
    case .drawing: .drawing
    case .booking: .booking
    case .agreement: .agreement
    case .calendar: .calendar
    }
  }

  var uploadedBytes: Int64 { if case .file(let file) = self { file.size } else { 0 } }
}

/// Items that are shared together.
struct Parcel: Sendable {
  var items: [Item] = []
  var title = ""
  /// The room, and the borrowers, that they are about.
  var room: Room.ID?
  var people: [Person.ID] = []
}

/// Checks content against its sharer's rights, and makes files of it.
struct Items: Sendable {
  private static let eventLimit = 5000

  let office: Office

  func parcel(of contents: [ShareContent], in room: Room.ID?, for call: Call) async throws -> Parcel
  {
    var parcel = Parcel()
    for content in contents {
      let found = try await resolve(content, in: room, for: call)
      if parcel.items.isEmpty { parcel.title = found.title }
      parcel.items = parcel.items + found.items
      parcel.people = parcel.people + found.people
      parcel.room = parcel.room ?? found.room
    }
    return parcel
  }

  func file(of item: Item) async throws -> Attachment {
    switch item {
    case .text(let text):
      return Attachment(Data(text.utf8), named: "text.txt", type: "text/plain; charset=utf-8")
    case .file(let file):
      return Attachment(
        try await office.database.read { try $0.files.contents(of: file.id) }, named: file.name,
        type: file.contentType)
    case .drawing(let strokes):
      let drawn = try await office.smoothing.send(
        DrawInk(strokes: strokes, format: .png, width: 1200), attachments: [], options: .init())
      return Attachment(drawn.attachments.first ?? Data(), named: "drawing.png", type: "image/png")
    case .booking(let id):
      return try await Documents(office: office).draw(
        .quote, of: office.booking(id), titled: "Booking")
    case .agreement(let id, _):
      return try await Agreements(office: office).stored(id, for: nil).file
    case .calendar(let id, let person, let model, let name):
      let room = try await office.room(id)
      let now = office.environment.now()
      let request = ListBookings(
        room: id, person: person, model: model, from: RoomTime(now - .days(60)), sort: "-to",
        limit: Limits.pageItems)
      let events = try await office.inventory.items(request).prefix(Self.eventLimit).reduce(
        into: [CalendarFile.Event]()
      ) {
        $0.append(.init($1, in: room, naming: person == nil))
      }
      return CalendarFile.feed(named: name, events: events, at: now)
    }
  }

  private func resolve(_ content: ShareContent, in room: Room.ID?, for call: Call) async throws
    -> Parcel
  {
    switch content.kind {
    case .text: return Parcel(items: [.text(content.text ?? "")], title: "A note")
    case .drawing: return Parcel(items: [.drawing(content.strokes ?? [])], title: "A drawing")
    case .file:
      let file = try await office.database.read {
        try $0.files.find(content.file ?? "", for: call.caller)
      }
      guard file.isComplete else {
        throw ServiceError(.conflict, field: "file", "has not been uploaded to its end")
      }
      return Parcel(items: [.file(file)], title: file.name)
    case .calendar: return try await calendar(content, in: room, for: call)
    default:
      let booking = try await office.booking(content.booking ?? "", for: call)
      guard content.kind == .agreement else {
        return Parcel(
          items: [.booking(booking.id)], title: "Booking \(booking.number)", room: booking.room,
          people: [booking.person])
      }
      let id = try await Agreements(office: office).choose(
        content.handOver, of: booking.id, for: call
      ).chosen.id
      return Parcel(
        items: [.agreement(id, of: booking.id)], title: "Loan agreement \(booking.number)",
        room: booking.room, people: [booking.person])
    }
  }

  private func calendar(_ content: ShareContent, in named: Room.ID?, for call: Call) async throws
    -> Parcel
  {
    let user = try call.caller.requireUser()
    let model = try await content.model.asyncMap {
      try await office.inventory.call(ListModels(id: $0), options: call.asCaller).items.first
        .orNotFound("model", "names no model")
    }
    let room = try await office.room(model?.room ?? named)
    guard content.person == nil, user.role(in: room.id).includes(.desk) else {
      guard model == nil else {
        throw ServiceError(
          .forbidden, field: "model",
          "has a calendar that names its borrowers, which is for the desk")
      }
      let person = try await office.inventory.call(
        ListPeople(room: content.person == nil ? room.id : nil, id: content.person, limit: 1),
        options: call.asCaller
      )
      .items.first.orNotFound("person", "must be somebody whose bookings you can see")
      let name = "\(person.name) at \(try await office.room(person.room).name)"
      return Parcel(
        items: [.calendar(room: person.room, person: person.id, model: nil, name: name)],
        title: name, room: person.room, people: [person.id])
    }
    let name = model.map { "\($0.name) at \(room.name)" } ?? room.name
    return Parcel(
      items: [.calendar(room: room.id, person: nil, model: model?.id, name: name)], title: name,
      room: room.id)
  }
}
