import Foundation
import GearbusServiceHost

extension Option {
  static let database = Option(
    "database", "URL",
    help: "the room's PostgreSQL, as for `gear up` (default: GEAR_DATABASE, else SQLite in DIR)")
}

extension Command {
  static let backup = Command(
    "backup", ["FILE"], summary: "Save a room's data, files and keys as one archive",
    details: """
      Run it on the room's host, whether the room is running or not. It holds every write that was
      acknowledged before it began, and the room's secrets. FILE can be - for standard output.
      """,
    options: [
      .roomData, .database,
      Option("every", "SPAN", help: "go on making one each 30m, 6h or 1d; FILE is then a folder"),
      Option("keep", "N", help: "with --every, how many to keep (default: 14)"), .json,
    ],
    example: "gear backup room.tar.gz --data ./room"
  ) { invocation in
    let storage = try RoomStorage(RoomFolder(hosting: invocation), invocation)
    let path = invocation.operands[0]
    func write(to descriptor: Int32) throws -> BackupFolder.Manifest {
      try RoomArchive(context: invocation.context).write(
        storage, to: FileHandle(fileDescriptor: descriptor))
    }
    func save(_ path: String) throws {
      let manifest = try Files.replace(path, isSecret: true, write)
      try invocation.show(manifest) {
        "Saved \(path), with the data of \(manifest.databases.joined(separator: ", "))."
      }
    }
    if let every = invocation["every"] {
      guard path != "-", let match = every.wholeMatch(of: /([1-9][0-9]{0,3})([smhd])/),
        let count = Int(match.1),
        let unit = ["s": 1, "m": 60, "h": 3600, "d": 86_400][match.2]
      else {
        throw UsageError(
          "--every needs a folder, and a span such as 30m, 6h or 1d, not \(every.quoted).")
      }
      let kept = try invocation.number("keep", in: 1...10_000) ?? 14
      var schedule = try BackupSchedule(
        folder: path, period: .seconds(count * unit), kept: kept, in: invocation.context)
      return try await schedule.run(backUp: save)
    }
    guard !invocation.has("keep") else { throw UsageError("--keep goes with --every.") }
    guard path == "-" else { return try save(path) }
    guard !invocation.terminal.output.isTerminal else {
      throw UsageError("Send the backup to a file or a pipe.")
    }
    _ = try write(to: invocation.terminal.output.descriptor)
  }

  static let restore = Command(
    "restore", ["FILE"], summary: "Put a backup into an empty folder",
    details: """
      The services load their data when they first start, into SQLite or into an empty PostgreSQL,
      whichever the backup came from. FILE can be - for standard input.
      """,
    options: [.data, .json], example: "gear restore room.tar.gz --data ./room"
  ) { invocation in
    let room = RoomFolder(creating: invocation)
    let path = invocation.operands[0]
    let standardInput = FileHandle(fileDescriptor: invocation.terminal.input.descriptor)
    guard let input = path == "-" ? standardInput : FileHandle(forReadingAtPath: path) else {
      throw Files.failure("read", path)
    }
    let manifest = try RoomArchive(context: invocation.context).unpack(input, into: room)
    try invocation.show(manifest) {
      "The room as it was at \(manifest.madeAt) is in \(room.path). Start it to load the data."
    }
  }

  static let moveToPostgres = Command(
    "move-to-postgres", summary: "Move a stopped room's data from SQLite to PostgreSQL",
    details: """
      The services load their data when the room is next started with that database, which has to be
      empty. Each SQLite file stays in its folder, as SERVICE.sqlite.moved, until you delete it.
      """,
    options: [.roomData], example: "gear move-to-postgres --data ./room"
  ) { invocation in
    let room = RoomFolder(hosting: invocation)
    let storage = RoomStorage(room, database: nil, environment: invocation.environment)
    func file(of service: String) -> String { "\(room.folder(of: service))/\(service).sqlite" }
    let services = try storage.services().filter { Files.exists(file(of: $0)) }
    guard !services.isEmpty else {
      throw ServiceError(.notFound, "There is no SQLite data in \(room.path).")
    }
    try room.lock()
    // Nothing is moved until every snapshot is whole.
    defer { for service in services { unlink(file(of: service) + ".moving") } }
    for service in services {
      unlink(file(of: service) + ".moving")
      _ = try storage.snapshot(service, to: file(of: service) + ".moving", isLast: true)
    }
    for service in services {
      try Files.move(
        file(of: service) + ".moving",
        to: "\(room.folder(of: service))/\(WaitingSnapshot.newName())")
      try Files.move(file(of: service), to: file(of: service) + ".moved")
    }
    try Files.write([], to: room.postgresMarkerFile)
    try invocation.terminal.print(
      "The data of \(services.joined(separator: ", ")) is ready to load. Start the room with --database, or with GEAR_DATABASE set."
    )
  }
}
