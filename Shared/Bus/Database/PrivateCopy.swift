import GearbusBusHost

extension Transaction {
  /// A write in a temporary database that holds this transaction's view of the service's own tables.
  /// It has no feed, keys or files.
  func privateCopy(of conditions: [String: SQL], migrations: [Migration]) throws -> Transaction {
    // SQLite keeps a database with an empty name in its cache, and beyond that in a nameless file.
    let scratch = try SQLiteConnection(path: "")
    try scratch.runScript("PRAGMA foreign_keys = OFF; PRAGMA temp_store = FILE")
    try scratch.begin(writes: true)
    try scratch.expectBulk()
    let copy = Transaction(connection: scratch, now: now)
    try Migration.apply(migrations, in: copy)
    for name in try Snapshot.tables(of: copy) where !name.hasPrefix("gearbus_") {
      let table = SQL(stringLiteral: quotedName(name))
      var insert: SQL?
      try copy.run("DELETE FROM \(table)")
      try connection.scan(table, where: .all(conditions[name])) { row in
        if insert == nil {
          let columns = row.columns.map { SQL(stringLiteral: quotedName($0)) }
          insert =
            "INSERT INTO \(table) (\(.list(columns))) VALUES (\(.list(columns.map { _ in "?" })))"
        }
        insert?.values = row.columns.indices.map { row.cell($0) ?? .null }
        try insert.map(copy.send)
      }
    }
    return copy
  }
}
