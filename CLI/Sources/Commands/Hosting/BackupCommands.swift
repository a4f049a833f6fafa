import Foundation
import GearbusServiceHost

extension Command {
  static let backup = Command(
    "backup", ["FILE"], summary: "Save a room's data, files and keys as one archive",
    details: """
      Run it on the room's host, whether the room is running or not. It holds every write that was
      acknowledged before it began, and the room's secrets. FILE can be - for standard output.
      """,
    options: [
      .roomData,
      Option(
        "database", "URL",
        help: "the room's PostgreSQL, as for `gear up` (default: GEAR_DATABASE, else SQLite in DIR)"
      ), .json,
    ],
    example: "gear backup room.tar.gz --data ./room"
  ) { arguments in
    let (room, path) = (RoomFolder(hosting: arguments), arguments.operands[0])
    var settings = ProcessInfo.processInfo.environment
    settings["GEAR_DATABASE"] = arguments["database"]?.nonEmpty ?? Places.setting("GEAR_DATABASE")
    guard settings["GEAR_DATABASE"] != nil || !Files.exists(room.postgresMark) else {
      throw UsageError(
        "This room has been run on PostgreSQL. Give --database, or delete \(room.postgresMark) if it is on SQLite now."
      )
    }
    func write(to descriptor: Int32) throws -> RoomArchive.Manifest {
      try RoomArchive.write(room, settings: settings, to: FileHandle(fileDescriptor: descriptor))
    }
    guard path != "-" else {
      guard isatty(STDOUT_FILENO) == 0 else {
        throw UsageError("Send the backup to a file or a pipe.")
      }
      _ = try write(to: STDOUT_FILENO)
      return
    }
    let manifest = try Files.replace(path, isSecret: true, write)
    try Terminal.show(manifest, arguments) {
      "Saved \(path), with the data of \(manifest.databases.joined(separator: ", "))."
    }
  }

  static let restore = Command(
    "restore", ["FILE"], summary: "Put a backup into an empty folder",
    details: """
      The services load their data when they first start, into SQLite or into an empty PostgreSQL,
      whichever the backup came from. FILE can be - for standard input.
      """,
    options: [.data, .json], example: "gear restore room.tar.gz --data ./room"
  ) { arguments in
    let (room, path) = (RoomFolder(arguments["data"] ?? Places.defaultRoom), arguments.operands[0])
    guard let input = path == "-" ? .standardInput : FileHandle(forReadingAtPath: path) else {
      throw Files.failure("read", path)
    }
    let manifest = try RoomArchive.unpack(input, into: room)
    try Terminal.show(manifest, arguments) {
      "The room as it was at \(manifest.madeAt) is in \(room.path). Start it to load the data."
    }
  }
}
