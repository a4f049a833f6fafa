import Foundation
import GearbusServiceHost

/// The contents of a backup: `backup.json`, and a folder for each service, which holds the service's
/// own files and, as `snapshot`, its database.
struct BackupFolder {
  struct Manifest: Codable {
    var format = 1
    var madeAt: Timestamp
    /// The services that have a snapshot.
    var databases: [String]
  }

  private static let manifestName = "backup.json"
  private static let snapshotName = "snapshot"

  let path: String

  /// Copies a room into this folder. `snapshot` writes a service's database to a path, and returns
  /// false if the service has none.
  func fill(
    from storage: RoomStorage, at time: Timestamp,
    snapshot: (_ service: String, _ path: String) throws -> Bool
  ) throws -> Manifest {
    var manifest = Manifest(madeAt: time, databases: [])
    for service in try storage.services() {
      let folder = storage.room.folder(of: service)
      let target = "\(path)/\(service)"
      guard WaitingSnapshot(in: folder) == nil else {
        throw ServiceError(.conflict, "\(service) has not been started since it was restored.")
      }
      try Files.makeDirectory(target)
      if try snapshot(service, "\(target)/\(Self.snapshotName)") {
        manifest.databases.append(service)
      } else if RoomStorage.servicesWithData.contains(service) {
        let place = storage.database == nil ? folder : "that database"
        throw ServiceError(
          .notFound,
          "There is no data of \(service) in \(place). For a room on PostgreSQL, give --database.")
      }
      let leftOut = ["\(service).sqlite", WaitingSnapshot.upgradeFolder]
      for name in try Self.files(in: folder) where !leftOut.contains(where: name.hasPrefix) {
        try copy("\(folder)/\(name)", to: "\(target)/\(name)")
      }
    }
    try JSON.write(manifest, toFile: "\(path)/\(Self.manifestName)")
    return manifest
  }

  static func requireEmpty(_ room: RoomFolder) throws {
    if Files.exists(room.path), let name = try files(in: room.path).first {
      throw ServiceError(.conflict, "\(room.path) is not empty: it holds \(name).")
    }
  }

  /// Copies this backup into a room's folder. Each service loads its snapshot when it starts.
  func restore(into room: RoomFolder) throws -> Manifest {
    let names = try Self.files(in: path)
    guard names.contains(Self.manifestName) else {
      throw ServiceError(.invalid, "The archive is not a backup: it has no \(Self.manifestName).")
    }
    let manifest = try JSON.decode(Manifest.self, fromFile: "\(path)/\(Self.manifestName)")
    guard manifest.format == 1 else {
      throw ServiceError(.invalid, "The backup was made by a later release. Restore it with that.")
    }
    let snapshots = Set(manifest.databases.map { "\($0)/\(Self.snapshotName)" })
    if let missing = snapshots.subtracting(names).min() {
      throw ServiceError(.invalid, "The backup lacks \(missing).")
    }
    var written: [String] = []
    do {
      for name in names where name != Self.manifestName {
        let target =
          snapshots.contains(name)
          ? name.dropLast(Self.snapshotName.count) + WaitingSnapshot.newName() : name
        written.append("\(room.path)/\(target)")
        try copy("\(path)/\(name)", to: "\(room.path)/\(target)")
      }
    } catch {
      // Half a room would start, and look like one that has lost data.
      for file in written { unlink(file) }
      throw error
    }
    return manifest
  }

  /// The plain files at any depth, without following links.
  private static func files(in folder: String) throws -> [String] {
    try FileManager.default.subpathsOfDirectory(atPath: folder).sorted().filter {
      var status = stat()
      return lstat("\(folder)/\($0)", &status) == 0 && status.st_mode & S_IFMT == S_IFREG
    }
  }

  /// A file that a running service has removed meanwhile is passed over.
  private func copy(_ path: String, to target: String) throws {
    try Files.makeDirectory(URL(filePath: target).deletingLastPathComponent().path)
    do {
      try FileManager.default.copyItem(atPath: path, toPath: target)
    } catch {
      guard Files.exists(path) else { return }
      throw ServiceError(
        .invalid, "Cannot copy \(path) to \(target): \(error.localizedDescription)")
    }
  }
}
