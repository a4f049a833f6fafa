import Foundation
import GearbusServiceHost

/// A backup as one file: a .tar.gz of a `BackupFolder`.
struct RoomArchive {
  let context: CommandContext

  func write(_ storage: RoomStorage, to output: FileHandle) throws -> BackupFolder.Manifest {
    try withTemporaryFolder { backup in
      let manifest = try backup.fill(from: storage, at: context.now()) {
        try storage.snapshot($0, to: $1)
      }
      try tar(
        ["-czf", "-", "-C", backup.path, "."], output: output, failure: "Cannot write the backup")
      return manifest
    }
  }

  func unpack(_ input: FileHandle, into room: RoomFolder) throws -> BackupFolder.Manifest {
    try BackupFolder.requireEmpty(room)
    return try withTemporaryFolder { backup in
      try tar(
        ["-xzf", "-", "--no-same-owner", "-C", backup.path], input: input,
        failure: "Cannot unpack the backup")
      return try backup.restore(into: room)
    }
  }

  private func withTemporaryFolder<Value>(_ body: (BackupFolder) throws -> Value) throws -> Value {
    let path = "\(context.environment.temporaryFolder)/gear-\([UInt8].random(count: 8).hex)"
    try Files.makeDirectory(path)
    defer { try? FileManager.default.removeItem(atPath: path) }
    return try body(BackupFolder(path: path))
  }

  /// The archive goes through a descriptor, since tar takes a name with a colon for another host.
  private func tar(
    _ arguments: [String], input: FileHandle = .nullDevice, output: FileHandle = .nullDevice,
    failure: String
  ) throws {
    let tar = Program(onPath: "tar", environment: context.environment)
    try tar.run(arguments, input: .file(input), output: output) {
      ServiceError(.invalid, "\(failure): \($0).")
    }
  }
}
