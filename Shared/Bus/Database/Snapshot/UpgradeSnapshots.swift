import Foundation
import GearbusBusHost

/// The copies that a service makes of its data before it migrates them.
package struct UpgradeSnapshots: Sendable {
  private static let kept = 3

  private let folder: String

  package init(serviceFolder: String) {
    folder = "\(serviceFolder)/\(WaitingSnapshot.upgradeFolder)"
  }

  /// Copies the data. Call it in the transaction that will migrate, so that no write falls between
  /// the two. Gives the file's path, or nil if the database is new or up to date.
  func keep(before migrations: [Migration], in transaction: Transaction) throws -> String? {
    guard try Snapshot.tables(of: transaction).contains("gearbus_migrations") else { return nil }
    let applied = try Migration.applied(in: transaction)
    try Migration.requireKnown(applied, among: migrations)
    guard migrations.contains(where: { !applied.contains($0.name) }) else { return nil }
    try Files.makeDirectory(folder)
    let draft = "\(folder)/unfinished"
    let path = "\(folder)/\(WaitingSnapshot.newName())"
    unlink(draft)
    defer { unlink(draft) }
    try Snapshot.write(transaction, to: draft)
    try Files.move(draft, to: path)
    return path
  }

  /// Deletes all but the newest copies. Call it only after a migration has succeeded, so that one
  /// which fails at each start does not push the older copies out.
  func prune() {
    for name in WaitingSnapshot.names(in: folder).dropLast(Self.kept) {
      unlink("\(folder)/\(name)")
    }
  }
}
