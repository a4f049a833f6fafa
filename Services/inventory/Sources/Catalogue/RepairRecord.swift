import GearbusDatabase

/// A repair as it is stored.
struct RepairRecord: StoredRecord {
  var id: Repair.ID
  var room: Room.ID
  var unit: GearUnit.ID
  /// As it was at the last edit. The unit's own is what counts.
  var tag: String
  var from: Timestamp
  var to: Timestamp?
  var note: String?
  var vendor: String?
  var cost: Money?
  var due: CalendarDay?
  var isService: Bool?
  var version: Int

  init(_ repair: Repair) {
    id = repair.id
    room = repair.room
    unit = repair.unit
    tag = repair.tag
    from = repair.from
    to = repair.to
    note = repair.note
    vendor = repair.vendor
    cost = repair.cost
    due = repair.due
    isService = repair.isService
    version = repair.version
  }

  var value: Repair {
    Repair(
      id: id, room: room, unit: unit, tag: tag, from: from, to: to, note: note, vendor: vendor,
      cost: cost, due: due, isService: isService, version: version)
  }
}

extension Repair: Versioned {
  static let noun = "repair"
}
