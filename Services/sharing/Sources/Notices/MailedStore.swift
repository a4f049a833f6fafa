import GearbusDatabase

/// Remembers what the last mail about a thing was for, so that it goes once.
struct MailedStore {
  private let transaction: Transaction

  init(_ transaction: Transaction) { self.transaction = transaction }

  /// Notes an occasion, and says whether it is another than the last.
  func isNew<Thing>(_ occasion: String, for id: Identifier<Thing>, of person: Person.ID?) throws
    -> Bool
  {
    let isKnown = try transaction.exists("mailed WHERE id = \(id) AND occasion = \(occasion)")
    try transaction.upsert("mailed", id: id, ["person": person, "occasion": occasion])
    return !isKnown
  }

  func erase(of person: Person.ID) throws {
    try transaction.send("DELETE FROM mailed WHERE person = \(person)")
  }
}
