import Foundation
import GearbusDatabase

/// The documents that are drawn afresh each time.
struct Documents: Sendable {
  static let pdf = "application/pdf"

  let office: Office

  func document(_ request: GetDocument, _ call: Call) async throws -> Response<DrawnDocument> {
    let booking = try await office.booking(
      request.booking, for: call, including: ["person", "entries"])
    guard request.kind != .receipt || booking.included?.entries != nil else {
      throw ServiceError(.forbidden, field: "kind", "\"receipt\" is for the borrower and the desk")
    }
    let worksDesk = try call.caller.requireUser().role(in: booking.room).includes(.desk)
    var places: [GearModel.ID: [String]] = [:]
    for model in Set(booking.lines.compactMap(\.model)) where request.kind == .pickList && worksDesk
    {
      let units = try await office.inventory.call(
        ListUnits(model: model, out: false, limit: 200), options: call.asCaller
      ).items
      let pinned = Set(booking.lines.flatMap(\.pieces).compactMap(\.unit))
      let likely =
        units.contains { pinned.contains($0.id) }
        ? units.filter { pinned.contains($0.id) } : units.filter(\.condition.isLendable)
      places[model] = Set(likely.compactMap(\.location)).sorted()
    }
    let file = try await draw(request.kind, of: booking, places: places)
    return Response(file.document, attachments: [file.data])
  }

  func draw(
    _ kind: GetDocument.Kind, of booking: Booking, titled: String? = nil,
    places: [GearModel.ID: [String]] = [:]
  ) async throws -> Attachment {
    let room = try await office.room(booking.room)
    let name = titled ?? (kind == .pickList ? "Pick list" : kind.name.capitalized)
    let document = BookingDocument(
      kind: kind, name: name, booking: booking, room: room, places: places,
      now: office.environment.now().in(room.zone))
    return Attachment(
      try await office.draw(for: room, document.draw),
      named: "\(name.lowercased().replacing(" ", with: "-"))-\(booking.number).pdf", type: Self.pdf)
  }

  func labels(_ request: PrintLabels, _ call: Call) async throws -> Response<DrawnDocument> {
    var units: [GearUnit] = []
    for (index, tag) in (request.tags ?? []).enumerated() {
      units.append(
        try await office.inventory.call(ListUnits(tag: tag), options: call.asCaller).items.first
          .orNotFound("tags[\(index)]", "\(tag.quoted) is not the tag of any unit"))
    }
    if request.tags == nil {
      let list = ListUnits(room: request.room, model: request.model, limit: Limits.pageItems)
      units = try await office.inventory.items(list, options: call.asCaller).filter {
        $0.condition != .retired
      }.prefix(PrintLabels.limit + 1).reduce(into: []) { $0.append($1) }
    }
    guard let first = units.first else {
      throw ServiceError(.conflict, "There are no units to label.")
    }
    guard units.count <= PrintLabels.limit else {
      throw ServiceError(
        .tooLarge, "One file holds \(PrintLabels.limit) labels. Name a model, or some tags.")
    }
    let labels = LabelSheets(
      units: units, sheet: request.sheet, skip: request.skip ?? 0, now: office.environment.now())
    return Response(
      .init(fileName: "labels.pdf", contentType: Self.pdf),
      attachments: [try await office.draw(for: office.room(first.room), labels.draw)])
  }

  func accountCards(_ request: PrintAccountLinks, _ call: Call) async throws -> Response<
    DrawnDocument
  > {
    let cards = AccountCards(
      links: request.links, address: try await office.site().address, now: office.environment.now())
    return Response(
      .init(fileName: "accounts.pdf", contentType: Self.pdf),
      attachments: [try await office.draw(for: office.room(request.room), cards.draw)])
  }
}
