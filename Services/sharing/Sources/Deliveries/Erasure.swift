import GearbusDatabase

/// Erases what this service holds about somebody whom the inventory or auth has erased.
struct Erasure: Sendable {
  let office: Office

  /// Their agreements go, and each one's hash stays.
  func erase(person id: Person.ID) async throws -> Courier.Step {
    let bookings = try await office.inventory.items(
      ListBookings(person: id, limit: Limits.pageItems)
    ).all().map(\.id)
    try await Mailer(office: office).deleteFiled(about: id.description)
    return { transaction in
      for booking in bookings {
        let files: [StoredFile.ID?] = try transaction.rows(
          "SELECT file FROM agreements WHERE booking = \(booking)"
        ) { try $0["file"] }
        try transaction.run("UPDATE agreements SET file = NULL WHERE booking = \(booking)")
        for case let file? in files { try transaction.files.delete(file) }
      }
      try forget([id.description] + bookings.map(\.description), in: transaction)
      return .done
    }
  }

  func erase(account id: Account.ID) async throws -> Courier.Step {
    try await Mailer(office: office).deleteFiled(about: id.description)
    return { transaction in
      try transaction.files.deleteUploads(of: id)
      try forget([id.description], also: "account = \(id) OR recipient = \(id)", in: transaction)
      return .done
    }
  }

  private func forget(_ ids: [String], also: SQL = "1 = 0", in transaction: Transaction) throws {
    var links: [String] = []
    for id in ids {
      links += try transaction.rows(
        "DELETE FROM links WHERE \(SQL.contains("record", id)) OR \(also) RETURNING id"
      ) { try $0["id"] }
      try office.queue(transaction).delete(
        where:
          "subject IS NOT NULL AND lane = \(Job.mailLane) AND (\(SQL.contains("job", id)) OR \(also))"
      )
    }
    try transaction.forgetReplies(mentioning: links)
  }
}
