import GearbusContracts
import GearbusMessaging

// The moves that the steps at the desk are made of.
extension BookingRecord {
  typealias Change = (inout Piece, Line) throws -> Void

  /// Gives each unit a place on the booking, at this stage.
  mutating func place(
    _ scans: [Scan], as stage: Booking.Stage, objections: Objections = .stopping,
    _ change: (inout Piece) -> Void
  ) throws {
    let waiting = Dictionary(
      lines.flatMap(\.pieces).filter(\.stage.isWaiting).map { ($0.unit, $0.stage) }
    ) { $1 }
    // Pinned units go first, so that none loses its place to a unit scanned before it.
    let pinned = scans.filter { waiting[$0.unit.id] != nil }
    let others = scans.filter { waiting[$0.unit.id] == nil }
    for scan in pinned + others
    where waiting[scan.unit.id] != stage && !place(scan.unit, as: stage, change) {
      let unit = scan.unit
      let booked = quantity(of: unit.model) { $0 != .released && $0 != .swapped }
      var error = ServiceError(
        .conflict, field: scan.field,
        booked == 0
          ? "\(unit.tag) is a \(unit.modelName.quoted), which is not on booking \(number)"
          : "\(unit.tag) is one too many: booking \(number) is for \(booked) × \(unit.modelName.quoted)"
      )
      error.details["unbooked"] = .string(unit.tag)
      try objections.raise(error)
    }
  }

  /// Gives a unit the place of its own pin, else of a unit yet to be chosen, else of another pin.
  /// A packed unit prefers a kit's line, and a loose one a line of its own. False if there is no place.
  private mutating func place(
    _ unit: GearUnit, as stage: Booking.Stage, _ change: (inout Piece) -> Void
  ) -> Bool {
    var best: (rank: Int, line: Int, piece: Int)?
    for (index, line) in lines.enumerated() where line.isPooled && line.model == unit.model {
      for (position, piece) in line.pieces.enumerated()
      where piece.stage.isWaiting && piece.stage != stage {
        let claim = piece.unit == unit.id ? 0 : piece.unit == nil ? 2 : piece.stage == .held ? 4 : 6
        let rank = claim + ((line.partOf == nil) == (unit.packedIn == nil) ? 0 : 1)
        if rank < best?.rank ?? .max { best = (rank, index, position) }
      }
    }
    guard let (_, line, position) = best else { return false }
    var piece = lines[line].pieces[position]
    lines[line].pieces[position].quantity -= 1
    if piece.quantity == 1 { lines[line].pieces.remove(at: position) }
    if piece.unit != unit.id { piece = Piece(unit: unit.id, tag: unit.tag) }
    piece.stage = stage
    change(&piece)
    lines[line].pieces.append(piece)
    return true
  }

  /// Changes the pieces of these units, or with nil of all units, that are at a stage.
  mutating func moveUnits(
    _ units: Set<GearUnit.ID>?, from stage: Booking.Stage, _ change: Change
  )
    rethrows
  {
    try changePieces { piece, line in
      if piece.stage == stage, let unit = piece.unit, units?.contains(unit) ?? true {
        try change(&piece, line)
      }
    }
  }

  /// Changes so much counted gear, or with nil all of it, that is at one of these stages. `split`
  /// gets what is left of a piece of which only a part moves, and that part.
  mutating func moveStock(
    _ counts: [StockCount]?, from stages: [Booking.Stage],
    split: (inout Piece, inout Piece) throws -> Void = { _, _ in }, _ change: Change
  ) throws {
    guard let counts else {
      return try changePieces { piece, line in
        if line.isStock, stages.contains(piece.stage) { try change(&piece, line) }
      }
    }
    for (place, count) in counts.enumerated() {
      let matching = lines.indices.filter { lines[$0].isStock && lines[$0].model == count.model }
      guard !matching.isEmpty else {
        throw ServiceError.invalid(
          field: "stock[\(place)].model", "is not counted gear on booking \(number)")
      }
      var left = count.quantity
      for stage in stages {
        for index in matching {
          for position in lines[index].pieces.indices
          where left > 0 && lines[index].pieces[position].stage == stage {
            var rest = lines[index].pieces[position]
            var moved = lines[index].pieces[position]
            moved.quantity = min(left, rest.quantity)
            rest.quantity = rest.quantity - moved.quantity
            left = left - moved.quantity
            if rest.quantity > 0 {
              try split(&rest, &moved)
              lines[index].pieces.append(rest)
            }
            try change(&moved, lines[index])
            lines[index].pieces[position] = moved
          }
        }
      }
      guard left == 0 else {
        let state = stages.map(\.name).joined(separator: " or ")
        throw ServiceError(
          .conflict, field: "stock[\(place)].quantity",
          "is \(count.quantity), and booking \(number) has \(count.quantity - left) of that \(state)"
        )
      }
    }
  }

  /// Sends out the free-text lines, and each kit without cases of which a part has gone.
  mutating func sendCompanions(_ change: Change) rethrows {
    let begun = Set(lines.filter { $0.quantity(\.hasCrossedDesk) > 0 }.compactMap(\.partOf))
    try changePieces { piece, line in
      if !line.isPooled, piece.stage.isWaiting, line.model == nil || begun.contains(line.id) {
        try change(&piece, line)
      }
    }
  }

  /// Moves those lines on from a stage once nothing that they went with is left there.
  mutating func bringCompanions(from stage: Booking.Stage, _ change: Change) rethrows {
    let behind = lines.filter { $0.isPooled && $0.quantity { $0 == stage } > 0 }
    try changePieces { piece, line in
      if !line.isPooled, piece.stage == stage,
        !behind.contains(where: { line.model == nil || $0.partOf == line.id })
      {
        try change(&piece, line)
      }
    }
  }

  func hasUnits(at stage: Booking.Stage) -> Bool {
    lines.contains { $0.pieces.contains { $0.stage == stage && $0.unit != nil } }
  }
}
