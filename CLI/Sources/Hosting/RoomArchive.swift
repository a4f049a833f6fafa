import Foundation
import GearbusServiceHost

/// A backup: a .tar.gz with `backup.json` and a folder for each service, which holds the service's
/// own files and, as `snapshot`, its database.
enum RoomArchive {
  struct Manifest: Codable {
    var format = 1
    var madeAt: Timestamp
    /// The services that have a snapshot.
    var databases: [String]
  }

  private static let manifestName = "backup.json"
  private static let snapshotName = "snapshot"

  static func write(_ storage: RoomStorage, to output: FileHandle) throws -> Manifest {
    let room = storage.room
    let services = try storage.services()
    return try withScratch { scratch in
      var manifest = Manifest(madeAt: .now, databases: [])
      for service in services {
        let folder = room.folder(of: service)
        let copy = "\(scratch)/\(service)"
        guard WaitingSnapshot(in: folder) == nil else {
          throw ServiceError(.conflict, "\(service) has not been started since it was restored.")
        }
        try Files.makeDirectory(copy)
        if try storage.snapshot(service, to: "\(copy)/\(snapshotName)") {
          manifest.databases.append(service)
        } else if RoomStorage.storing.contains(service) {
          let place = storage.database == nil ? folder : "that database"
          throw ServiceError(
            .notFound,
            "There is no data of \(service) in \(place). For a room on PostgreSQL, give --database."
          )
        }
        for name in try files(in: folder)
        where !["\(service).sqlite", WaitingSnapshot.upgradeFolder].contains(where: name.hasPrefix)
        {
          try self.copy("\(folder)/\(name)", to: "\(copy)/\(name)")
        }
      }
      try JSON.write(manifest, toFile: "\(scratch)/\(manifestName)")
      try tar(
        ["-czf", "-", "-C", scratch, "."], output: output, failure: "Cannot write the backup")
      return manifest
    }
  }

  /// Puts a backup's files into an empty folder. Each service loads its snapshot when it starts.
  static func unpack(_ input: FileHandle, into room: RoomFolder) throws -> Manifest {
    if Files.exists(room.path), let name = try files(in: room.path).first {
      throw ServiceError(.conflict, "\(room.path) is not empty: it holds \(name).")
    }
    return try withScratch { scratch in
      try tar(
        ["-xzf", "-", "--no-same-owner", "-C", scratch], input: input,
        failure: "Cannot unpack the backup")
      let names = try files(in: scratch)
      guard names.contains(manifestName) else {
        throw ServiceError(.invalid, "The archive is not a backup: it has no \(manifestName).")
      }
      let manifest = try JSON.decode(Manifest.self, fromFile: "\(scratch)/\(manifestName)")
      guard manifest.format == 1 else {
        throw ServiceError(
          .invalid, "The backup was made by a later release. Restore it with that.")
      }
      let snapshots = Set(manifest.databases.map { "\($0)/\(snapshotName)" })
      if let missing = snapshots.subtracting(names).min() {
        throw ServiceError(.invalid, "The backup lacks \(missing).")
      }
      var written: [String] = []
      do {
        for name in names where name != manifestName {
          let place =
            snapshots.contains(name)
            ? name.dropLast(snapshotName.count) + WaitingSnapshot.newName() : name
          written.append("\(room.path)/\(place)")
          try copy("\(scratch)/\(name)", to: "\(room.path)/\(place)")
        }
      } catch {
        // Half a room would start, and look like one that has lost data.
        for path in written { unlink(path) }
        throw error
      }
      return manifest
    }
  }

  /// The plain files at any depth, without following links.
  private static func files(in folder: String) throws -> [String] {
    try FileManager.default.subpathsOfDirectory(atPath: folder).sorted().filter {
      var status = stat()
      return lstat("\(folder)/\($0)", &status) == 0 && status.st_mode & S_IFMT == S_IFREG
    }
  }

  /// A file that a running service has removed meanwhile is passed over.
  private static func copy(_ path: String, to target: String) throws {
    try Files.makeDirectory(URL(filePath: target).deletingLastPathComponent().path)
    do {
      try FileManager.default.copyItem(atPath: path, toPath: target)
    } catch {
      guard Files.exists(path) else { return }
      throw ServiceError(
        .invalid, "Cannot copy \(path) to \(target): \(error.localizedDescription)")
    }
  }

  private static func withScratch<Value>(_ body: (String) throws -> Value) throws -> Value {
    let scratch = "\(Places.setting("TMPDIR") ?? "/tmp")/gear-\([UInt8].random(count: 8).hex)"
    try Files.makeDirectory(scratch)
    defer { try? FileManager.default.removeItem(atPath: scratch) }
    return try body(scratch)
  }

  /// The archive goes through a descriptor, since tar takes a name with a colon for another host.
  private static func tar(
    _ arguments: [String], input: FileHandle = .nullDevice, output: FileHandle = .nullDevice,
    failure: String
  ) throws {
    try Program.run(["tar"] + arguments, input: input, output: output) {
      ServiceError(.invalid, "\(failure): \($0).")
    }
  }
}
