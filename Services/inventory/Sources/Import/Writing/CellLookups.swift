import GearbusDatabase
import GearbusRules

// How cells are matched with what the room has.
extension GroupStore {
  /// Adds a group that a cell names and the room lacks, with a warning.
  func addIfMissing(
    _ kind: RoomGroup.Kind, _ name: String?, at cell: (row: Int, column: Column), of run: ImportRun
  ) throws {
    guard let name, try group(kind, name, in: run.room.id) == nil else { return }
    try add(kind, name, in: run.room.id)
    run.warn(
      cell.row, cell.column,
      "The room had no \(kind.name.replacing("-", with: " ")) \(name.quoted), so it was added.")
  }
}

extension ModelStore {
  /// The model that a row names, and cannot make.
  func require(named name: String, in room: Room.ID) throws -> GearModel {
    try model(named: name, in: room).orNotFound(
      "model", "\(name.quoted) is not a model of this room")
  }
}

extension Room {
  /// Whether a cell has the time that is stored. A spreadsheet keeps neither seconds nor which of a
  /// repeated hour it was.
  func reads(_ time: RoomTime?, as stored: Timestamp?) -> Bool {
    time?.moment(in: zone)?.dayAndMinute == stored?.in(zone).dayAndMinute
  }
}
