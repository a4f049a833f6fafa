import Foundation
import GearbusBusClient
import GearbusContracts

/// Steps in order, a file each, so that programs which share the folder cannot undo each other's work.
struct StepQueue: Sendable {
  static let limit = 10_000

  let folder: String

  func all() throws -> [QueuedStep] {
    try names().compactMap { name in
      do {
        return try JSON.decode(
          QueuedStep.self,
          from: Array(Files.read("\(folder)/\(name)", limit: 2 * Limits.messageBytes)))
      } catch let error as ServiceError {
        // Another program has sent it meanwhile.
        guard Files.exists("\(folder)/\(name)") else { return nil }
        throw ServiceError(
          .internal, "The queued step in \(folder)/\(name) cannot be read. \(error.message)")
      }
    }
  }

  /// When this returns, the step is on disk.
  func append(_ step: inout QueuedStep) throws {
    try Files.makeDirectory(folder)
    let names = try names()
    guard names.count < Self.limit else {
      throw ServiceError(
        .tooLarge, "\(Self.limit) steps are waiting, which is the most. Send them first.")
    }
    step.number = (names.last.flatMap { Int($0.prefix { $0 != "-" }) } ?? 0) + 1
    try save(step)
  }

  func save(_ step: QueuedStep) throws {
    try Files.write(JSON.encode(step), to: path(of: step), isSecret: true)
    // The file's name has to outlast a power cut as well.
    let directory = open(folder, O_RDONLY | O_CLOEXEC)
    defer { close(directory) }
    guard directory >= 0, fsync(directory) == 0 else { throw Files.failure("write", folder) }
  }

  func remove(_ step: QueuedStep) throws {
    guard unlink(path(of: step)) == 0 || errno == ENOENT else {
      throw Files.failure("delete", path(of: step))
    }
  }

  private func path(of step: QueuedStep) -> String {
    "\(folder)/\(step.number.padded(to: 9))-\(Array(step.occasion.id.utf8.prefix(100)).hex).json"
  }

  private func names() throws -> [String] {
    try Files.exists(folder)
      ? FileManager.default.contentsOfDirectory(atPath: folder).filter { $0.hasSuffix(".json") }
        .sorted() : []
  }
}
