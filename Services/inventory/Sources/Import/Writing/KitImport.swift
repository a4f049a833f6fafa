import GearbusDatabase

/// Gives kits their contents and packs their cases, once every model and unit is there.
struct KitImport {
  let run: ImportRun
  let modelStore: ModelStore
  let unitStore: UnitStore
  let modelHandlers: ModelHandlers
  let unitHandlers: UnitHandlers

  func apply(_ rows: [GearRow], units: [Int: GearUnit.ID]) throws {
    for row in rows where row.facts.texts[.contents] != nil || row.facts.kind == .kit {
      try run.attempt(row.row, .contents) {
        let parts = (row.facts.texts[.contents] ?? "").split(whereSeparator: \.isNewline).map {
          line in
          let match = line.wholeMatch(of: /\s*([0-9]{1,4}) *[x×] +(.+)/)
          return (name: String(match?.2 ?? line), quantity: match.flatMap { Int($0.1) } ?? 1)
        }
        try fill(kit: row.model ?? "", with: parts, rows: [row.row])
      }
    }
    for members in rows.filter({ $0.kit != nil }).groups(by: { $0.kit?.matchKey }) {
      try run.attempt(members[0].row, .kit) {
        let parts = members.compactMap { row in
          row.model.map {
            if case .counted(let quantity) = row.kind { ($0, quantity) } else { ($0, 1) }
          }
        }
        try fill(kit: members[0].kit ?? "", with: parts, rows: members.map(\.row))
      }
    }
    for row in rows {
      guard let tag = row.packedIn, let id = units[row.row] else { continue }
      try run.attempt(row.row, .packedIn) {
        let unit = try unitStore.find(id)
        let kitCase = try tag.map { try unitStore.unit(tagged: $0, field: "packedIn") }
        guard unit.packedIn != kitCase?.id else { return }
        _ = try unitHandlers.update(UpdateUnit(id: id, packedIn: kitCase?.id ?? ""))
        run.count(row.row, .updated, "\(unit.tag) is packed in \(tag ?? "no case")")
      }
    }
  }

  private func fill(kit name: String, with parts: [(name: String, quantity: Int)], rows: [Int])
    throws
  {
    let contents = try parts.map {
      GearModel.Content(
        model: try modelStore.model(named: $0.name, in: run.room.id).orNotFound(
          "contents", "\($0.name.quoted) is not a model"
        ).id,
        quantity: $0.quantity)
    }.summed
    let kit = try modelStore.model(named: name, in: run.room.id)
    guard
      kit?.contents.isEmpty != false
        || (Set(contents) != Set(kit?.contents ?? []) && !contents.isEmpty)
    else { return }
    if let kit {
      let request = UpdateModel(id: kit.id, kind: .kit, contents: contents)
      try request.validate()
      if let ids = try modelHandlers.update(request).included?.outdatedBookings {
        run.warn(
          rows[0], .contents,
          "The kit \(name.quoted) is on \(counted(ids.count, "coming booking")) with its old parts. Its page, or `gear model follow`, brings them up to date."
        )
      }
    } else {
      let request = CreateModel(room: run.room.id, name: name, contents: contents)
      try request.validate()
      _ = try modelHandlers.create(request)
    }
    for row in rows {
      run.count(
        row, .updated,
        row == rows[0] ? "The kit \(name.quoted) holds \(counted(contents.count, "model"))" : "")
    }
  }
}
