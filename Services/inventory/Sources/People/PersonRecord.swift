import GearbusDatabase

/// A person as it is stored.
struct PersonRecord: StoredRecord {
  var id: Person.ID
  var room: Room.ID
  var name: String
  var email: String?
  var phone: String?
  var address: String?
  var number: String?
  var username: String?
  var renterType: String?
  var priceClass: String?
  var account: Account.ID?
  var block: String?
  var notes: String?
  var deskNote: String?
  var archived: Bool
  var erasedAt: Timestamp?
  var version: Int

  init(_ person: Person) {
    id = person.id
    room = person.room
    name = person.name
    email = person.email
    phone = person.phone
    address = person.address
    number = person.number
    username = person.username
    renterType = person.renterType
    priceClass = person.priceClass
    account = person.account
    block = person.block
    notes = person.notes
    deskNote = person.deskNote
    archived = person.archived
    erasedAt = person.erasedAt
    version = person.version
  }

  var value: Person {
    Person(
      id: id, room: room, name: name, email: email, phone: phone, address: address, number: number,
      username: username, renterType: renterType, priceClass: priceClass, account: account,
      block: block, notes: notes, deskNote: deskNote, archived: archived, erasedAt: erasedAt,
      version: version)
  }
}

extension Person: Versioned {
  static let noun = "person"
}
