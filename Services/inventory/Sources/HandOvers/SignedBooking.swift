import GearbusDatabase
import GearbusRules

/// A booking as it was shown at a hand-over, with every name and amount written out.
struct SignedBooking: StoredRecord {
  struct Line: StoredRecord {
    var id: Int
    var model: GearModel.ID?
    var kind: GearModel.Kind?
    var name: String
    var partOf: Int?
    var quantity: Int
    var pieces: [BookingRecord.Piece]
    var amount: Money
    var terms: Booking.Line.Terms?

    init(_ line: Booking.Line) {
      id = line.id
      model = line.model
      kind = line.kind
      name = line.name
      partOf = line.partOf
      quantity = line.quantity
      pieces = line.pieces.map(BookingRecord.Piece.init)
      amount = line.amount
      terms = line.terms
    }

    var value: Booking.Line {
      Booking.Line(
        id: id, model: model, kind: kind, name: name, partOf: partOf, quantity: quantity,
        pieces: pieces.map(Booking.Piece.init), amount: amount, terms: terms)
    }
  }

  var id: Booking.ID
  var room: Room.ID
  var number: Int
  var person: Person.ID
  var personName: String
  var renterType: String?
  var status: Booking.State
  var statusReason: String?
  var from: Timestamp
  var to: Timestamp?
  var overdue: Bool
  var atRisk: Bool
  var expiresAt: Timestamp?
  var series: Booking.ID?
  var notes: String?
  var crew: [Booking.Mate]?
  var importedAt: Timestamp?
  var lines: [Line]
  var chargedDays: Int
  var currency: Currency
  var subtotal: Money
  var discount: Money
  var taxPercent: Double
  var tax: Money
  var total: Money
  var deposit: Money
  var depositHeld: Money
  var fees: Money
  var accruingFee: Money
  var paid: Money
  var balance: Money
  var terms: Booking.Terms?
  var version: Int

  init(_ booking: Booking) {
    id = booking.id
    room = booking.room
    number = booking.number
    person = booking.person
    personName = booking.personName
    renterType = booking.renterType
    status = booking.status
    statusReason = booking.statusReason
    from = booking.from
    to = booking.to
    overdue = booking.overdue
    atRisk = booking.atRisk
    expiresAt = booking.expiresAt
    series = booking.series
    notes = booking.notes
    crew = booking.crew
    importedAt = booking.importedAt
    lines = booking.lines.map(Line.init)
    chargedDays = booking.chargedDays
    currency = booking.currency
    subtotal = booking.subtotal
    discount = booking.discount
    taxPercent = booking.taxPercent
    tax = booking.tax
    total = booking.total
    deposit = booking.deposit
    depositHeld = booking.depositHeld
    fees = booking.fees
    accruingFee = booking.accruingFee
    paid = booking.paid
    balance = booking.balance
    terms = booking.terms
    version = booking.version
  }

  var value: Booking {
    Booking(
      id: id, room: room, number: number, person: person, personName: personName,
      renterType: renterType, status: status, statusReason: statusReason, from: from, to: to,
      overdue: overdue, atRisk: atRisk, expiresAt: expiresAt, series: series, notes: notes,
      crew: crew, importedAt: importedAt, lines: lines.map(\.value), chargedDays: chargedDays,
      currency: currency, subtotal: subtotal, discount: discount, taxPercent: taxPercent, tax: tax,
      total: total, deposit: deposit, depositHeld: depositHeld, fees: fees,
      accruingFee: accruingFee, paid: paid, balance: balance, terms: terms, version: version)
  }
}
