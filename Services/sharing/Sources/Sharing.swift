import GearbusDatabase

extension ServiceDefinition {
  /// Documents that leave the room.
  package static let sharing = ServiceDefinition("sharing", version: gearbusVersion) { service in
    let database = try await service.openDatabase(migrations: .sharing)
    let peers = ServiceContainer(client: service.client)
    let agreements = Agreements(
      database: database, inventory: peers[.inventory], smoothing: peers[.smoothing])
    service.handleWithAttachments(GetAgreement.self, agreements.agreement)
  }
}

extension [Migration] {
  static let sharing = [
    Migration(
      "agreements",
      sql: """
        CREATE TABLE agreements (
          hand_over TEXT PRIMARY KEY, booking TEXT NOT NULL, room TEXT NOT NULL,
          person TEXT NOT NULL, file TEXT REFERENCES gearbus_files, sha256 TEXT NOT NULL,
          drawn_at BIGINT NOT NULL);
        """)
  ]
}
