import GearbusDatabase

extension Ledger {
  func createPerson(_ request: CreatePerson) throws -> Person {
    if request.priceClass != nil { try requireStaff(for: "priceClass") }
    if request.account != nil { try requireStaff(for: "account") }
    var person = Person(
      id: .unique(prefix: "per"), room: try room(request.room).id, name: request.name.trimmed,
      version: 0)
    try apply(request, to: &person)
    return try save(person, replacing: nil)
  }

  func updatePerson(_ request: UpdatePerson) throws -> Person {
    try update(find(Person.self, request.id, version: request.version), by: request)
  }

  /// `before` may be a new one, which has not been stored.
  func update(_ before: Person, by request: UpdatePerson) throws -> Person {
    guard before.erasedAt == nil else {
      throw ServiceError(.conflict, "This person has been erased.")
    }
    var person = before
    person.name = request.name?.trimmed ?? person.name
    person.archived = request.archived ?? person.archived
    if person.archived, !before.archived, let booking = try openBookings(of: person.id).first {
      throw ServiceError(
        .conflict,
        "\(person.name) cannot be archived: booking \(booking.number) is \(booking.status).")
    }
    try apply(request, to: &person)
    return try save(person, replacing: before.version == 0 ? nil : before)
  }

  func mergePeople(_ request: MergePeople) throws -> Person {
    let double = try find(Person.self, request.id)
    let before = try find(Person.self, request.into, in: double.room, field: "into")
    guard double.id != before.id else {
      throw ServiceError.invalid(field: "into", "must be another person than `id`")
    }
    guard double.account == nil || before.account == nil else {
      throw ServiceError(
        .conflict,
        "Both have an account. Unlink the one that should not see the bookings, and merge again.")
    }
    var person = before
    for field in [
      \Person.email, \.phone, \.address, \.number, \.username, \.renterType, \.priceClass, \.block,
    ] {
      person[keyPath: field] = before[keyPath: field] ?? double[keyPath: field]
    }
    person.notes =
      [before.notes, double.notes].compactMap(\.self).withoutRepeats.joined(separator: "\n")
      .nonEmpty
    person.account = before.account ?? double.account
    person.archived = before.archived && double.archived

    for var booking in try all(BookingRecord.self, where: "person = \(double.id)") {
      booking.person = person.id
      try save(&booking)
    }
    try replaceInClasses(double, with: person.id)
    try recordMerge(of: double.id, into: person.id)
    try record(.merged, in: person.room, person: person.id, note: double.id.description)
    try delete(double)
    return try save(person, replacing: before)
  }

  func deletePerson(_ request: DeletePerson) throws -> NoReply {
    let person = try find(Person.self, request.id)
    guard try !exists("bookings WHERE person = \(person.id)") else {
      throw ServiceError(
        .conflict,
        "\(person.name) has had bookings, and so cannot be deleted. Archive them instead.")
    }
    try replaceInClasses(person, with: nil)
    try record(.deleted, in: person.room, person: person.id)
    try delete(person)
    return NoReply()
  }

  private func apply(_ request: some PersonFields, to person: inout Person) throws {
    person.email.edit(request.email)
    person.phone.edit(request.phone)
    person.address.edit(request.address)
    person.number.edit(request.number)
    person.username.edit(request.username)
    person.renterType.edit(request.renterType)
    person.priceClass.edit(request.priceClass)
    person.block.edit(request.block)
    person.notes.edit(request.notes)
    if let account = request.account { person.account = account == "" ? nil : account }
    let id = person.id
    let room = person.room
    person.renterType = try person.renterType.map {
      try groupName(.renterType, $0, in: room, field: "renterType")
    }
    person.priceClass = try person.priceClass.map {
      try groupName(.priceClass, $0, in: room, field: "priceClass")
    }
    if let other = try self.person(withAccount: person.account, in: room), other.id != id {
      throw ServiceError(.conflict, field: "account", "is already linked to \(other.name)")
    }
    if let number = person.number, let other = try self.person(numbered: number, in: room),
      other.id != id
    {
      throw ServiceError(
        .conflict, field: "number", "\(number.quoted) is already that of \(other.name)")
    }
  }
}
