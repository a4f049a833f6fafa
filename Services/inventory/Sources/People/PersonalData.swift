import Foundation
import GearbusDatabase

/// Gives out, or erases, all that is held about one person.
struct PersonalData: Sendable {
  let database: Database
  let auth: any AuthenticationService

  func export(_ request: ExportPerson, _ call: Call) async throws -> Response<ExportedFile> {
    var dossier = try await database.look(for: call) { try $0.dossier(of: request.id) }
    if let id = dossier.people.first?.account {
      dossier.account = try await unlessMissing {
        try await auth.call(ExportAccount(id: id), options: call.asCaller)
      }
    }
    return try await database.deliver(
      Data(JSON.indent(JSON.encode(dossier))), named: "\(request.id).json",
      type: "application/json", to: call)
  }

  func erase(_ request: ErasePerson, _ call: Call) async throws -> Person {
    // The account goes first: auth may refuse, and afterwards nothing here would name it.
    if let id = try await database.look(for: call, { try $0.erasable(request.id).first?.account }) {
      _ = try await unlessMissing {
        try await auth.call(EraseAccount(id: id), options: call.asCaller)
      }
    }
    return try await database.perform(for: call) { ledger in
      for person in try ledger.erasable(request.id) where person.erasedAt == nil {
        try ledger.erase(person)
      }
      return try ledger.find(Person.self, request.id)
    }
  }

  private func unlessMissing<Value>(_ work: () async throws -> Value) async throws -> Value? {
    do {
      return try await work()
    } catch let error as ServiceError where error.status == .notFound {
      return nil
    }
  }
}

extension Ledger {
  private static let erasedName = "Erased person"

  /// A person, and those of other rooms who have the same account.
  private func selves(of id: Person.ID) throws -> [Person] {
    let person = try find(Person.self, id)
    return try [person] + all(where: "account = \(person.account) AND id <> \(id)")
  }

  private func everything<Request: ListRequest>(
    _ request: Request, _ list: (Request) throws -> Page<Request.Item>
  )
    throws -> [Request.Item]
  {
    var request = request
    var items = [Request.Item]()
    repeat {
      let page = try list(request)
      items += page.items
      request.cursor = page.next
    } while request.cursor != nil
    return items
  }

  fileprivate func dossier(of id: Person.ID) throws -> ExportPerson.Dossier {
    let people = try selves(of: id)
    let bookings = try people.flatMap { try everything(ListBookings(person: $0.id), listBookings) }
    let handOvers = try bookings.flatMap {
      try everything(ListHandOvers(booking: $0.id), listHandOvers)
    }
    return try .init(
      people: people,
      classes: people.flatMap {
        try all(
          RoomClass.self, where: "id IN (SELECT class FROM class_people WHERE person = \($0.id))")
      }, bookings: bookings, entries: bookings.flatMap { try entries(of: $0.id) },
      handOvers: handOvers.flatMap {
        try listHandOvers(ListHandOvers(booking: $0.booking.id, id: $0.id)).items
      },
      history: people.flatMap { try everything(ListHistory(person: $0.id), listHistory) })
  }

  fileprivate func erasable(_ id: Person.ID) throws -> [Person] {
    let people = try selves(of: id)
    for person in people {
      let open = try openBookings(of: person.id).first
      guard let booking = try open ?? first(where: "person = \(person.id) AND owing = 1") else {
        continue
      }
      throw ServiceError(
        .conflict,
        "\(person.name) cannot be erased yet: booking \(booking.number) \(open == nil ? "has money to settle" : "is \(booking.status)")."
      )
    }
    return people
  }

  /// Free texts go with the details, since nobody can tell what staff wrote in them.
  fileprivate func erase(_ person: Person) throws {
    let blank = Person(
      id: person.id, room: person.room, name: Self.erasedName, renterType: person.renterType,
      archived: true, erasedAt: now, version: person.version)
    _ = try save(blank, replacing: person)
    try replaceInClasses(person, with: nil)
    let theirs: SQL = "booking IN (SELECT id FROM bookings WHERE person = \(person.id))"
    var mentions = [person.id.description]
    for var booking in try all(BookingRecord.self, where: "person = \(person.id)") {
      booking.forgetFreeText()
      try save(&booking)
      mentions.append(booking.id.description)
    }
    try rewrite("hand_overs", where: theirs) { (handOver: inout HandOver) in
      handOver.person = blank
      handOver.collectedBy = nil
      handOver.booking.personName = blank.name
      handOver.booking.notes = nil
      handOver.booking.crew = nil
    }
    try transaction.run("UPDATE hand_overs SET signature = NULL WHERE \(theirs)")
    try rewrite("entries", where: theirs) { (entry: inout LedgerEntry) in entry.note = nil }
    try transaction.run(
      """
      UPDATE history SET note = NULL WHERE person = \(person.id)
        OR person IN (SELECT id FROM merges WHERE survivor = \(person.id))
        OR (\(theirs) AND action IN ('cancelled', 'declined', 'overridden', 'money', 'voided'))
      """)
    if let account = person.account { try forget(account) }
    try transaction.forgetReplies(mentioning: mentions)
    transaction.recordChange(ErasePerson.changeKind, id: person.id, room: person.room)
  }

  /// Takes an account's name off what it did, and off other people's bookings.
  func forget(_ account: Account.ID) throws {
    try removeCrew(where: "account = \(account)")
    try rewrite("hand_overs", where: .contains("record", account.description)) {
      (handOver: inout HandOver) in
      if handOver.collectedBy?.account == account { handOver.collectedBy?.name = Self.erasedName }
      handOver.booking.crew?.removeAll { $0.account == account }
    }
    let usernames: [String] = try transaction.rows(
      "SELECT DISTINCT username FROM history WHERE account = \(account) AND username IS NOT NULL"
    ) { try $0["username"] }
    for name in try usernames.map(Self.encode) {
      for (table, field): (SQL, String) in [
        ("bookings", "by"), ("entries", "by"), ("stock_takes", "by"), ("hand_overs", "by"),
        ("hand_overs", "staff"),
      ] {
        let old = "\"\(field)\":\(name)"
        let new = "\"\(field)\":\"erased\""
        try transaction.run(
          "UPDATE \(table) SET record = REPLACE(record, \(old), \(new)) WHERE \(.contains("record", old))"
        )
      }
      try transaction.forgetReplies(mentioning: [name])
    }
    try transaction.run("UPDATE history SET username = NULL WHERE account = \(account)")
  }

  private func rewrite<Record: Codable>(
    _ table: SQL, where condition: SQL, _ change: (inout Record) -> Void
  ) throws {
    let rows = try transaction.rows("SELECT id, record FROM \(table) WHERE \(condition)") {
      try ($0["id"] as String, Self.decode(Record.self, $0["record"]))
    }
    for (id, var record) in rows {
      change(&record)
      try transaction.run("UPDATE \(table) SET record = \(Self.encode(record)) WHERE id = \(id)")
    }
  }
}
