import Foundation
import GearbusServiceHost

/// The databases of a room on this machine, whether or not its services are running.
struct RoomStorage {
  /// Each before those whose records it refers to, so that what a snapshot names is in a later one.
  static let storing = ["sharing", "inventory", "auth"]

  let room: RoomFolder
  /// Nil for SQLite.
  var database: String?

  /// Goes by `--database` or GEAR_DATABASE.
  init(_ room: RoomFolder, _ arguments: Arguments) throws {
    self.init(room, database: arguments["database"]?.nonEmpty ?? Places.setting("GEAR_DATABASE"))
    guard database != nil || !Files.exists(room.postgresMark) else {
      throw UsageError(
        "This room has been run on PostgreSQL. Give --database, or delete \(room.postgresMark) if it is on SQLite now."
      )
    }
  }

  init(_ room: RoomFolder, database: String?) {
    self.room = room
    self.database = database
  }

  /// Every service that has a folder, with those that are sure to store something last.
  func services() throws -> [String] {
    _ = try room.requireCredential(of: "registry")
    return try FileManager.default.contentsOfDirectory(atPath: room.path).filter {
      !Self.storing.contains($0) && Files.exists(room.credentialFile(of: $0))
    }.sorted() + Self.storing
  }

  /// False if the service has no data. With `isLast` it is refused while the service is running.
  func snapshot(_ service: String, to path: String, isLast: Bool = false) throws -> Bool {
    try ask(isLast ? "last-snapshot" : "snapshot", about: service, [path])
  }

  func inspect(_ service: String) throws -> CheckStorage.Reply {
    try ask("inspect", about: service)
  }

  private func ask<Reply: Decodable>(_ task: String, about service: String, _ more: [String] = [])
    throws -> Reply
  {
    var settings = ProcessInfo.processInfo.environment
    settings["GEAR_DATABASE"] = database
    let words =
      [try Places.sibling("gear-storage"), task, service, room.folder(of: service)] + more
    return try JSON.decode(
      Reply.self,
      from: Program.run(words, settings: settings) {
        ServiceError(.unavailable, "\(service): \($0)")
      })
  }
}
