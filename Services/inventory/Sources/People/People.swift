import GearbusDatabase

extension Ledger {
  func createPerson(_ request: CreatePerson) throws -> Person {
    var person = Person(id: .unique(prefix: "per"), name: request.name.trimmed, version: 0)
    let room = try room(request.room).id
    person.email.edit(request.email)
    try link(&person, to: request.account, in: room)
    return try save(person, in: room)
  }

  func updatePerson(_ request: UpdatePerson) throws -> Person {
    let (before, room) = try person(request.id, field: "id")
    var person = before
    person.name = request.name?.trimmed ?? person.name
    person.email.edit(request.email)
    try link(&person, to: request.account, in: room)
    return try person == before ? person : save(person, in: room)
  }

  private func link(_ person: inout Person, to account: Account.ID?, in room: Room.ID) throws {
    guard let account else { return }
    if let other = try self.person(withAccount: account, in: room), other.id != person.id {
      throw ServiceError(.conflict, field: "account", "is already linked to \(other.name)")
    }
    person.account = account == "" ? nil : account
  }
}
