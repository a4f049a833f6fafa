import Foundation
import GearbusDatabase

/// A step at the counter, which a desk may have kept in a queue.
protocol DeskRequest: QueueableRequest, RoomRequest {
  var outline: StepOutline { get }

  /// Names this booking in place of the one in its outline.
  mutating func name(_ booking: Booking.ID)
  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult
}

extension DeskRequest {
  /// With the real id of a loan that it names by the step which made it, once that has been taken.
  func resolved(in transaction: Transaction) throws -> Self {
    var request = self
    let made = try outline.booking?.queuedStep.flatMap(
      OccasionStore(transaction: transaction).bookings)
    if let booking = made?.first { request.name(booking) }
    return request
  }
}

/// What the inbox shows of a step.
struct StepOutline {
  static let types: [any DeskRequest.Type] = [
    CheckOut.self, WalkUp.self, PassLoan.self, CheckIn.self, ReportDamage.self,
  ]

  var booking: Booking.ID?
  var person: Person.ID?
  var tags: [String] = []
}

extension CheckOut: DeskRequest, RoomWrite {
  var subjects: [Subject?] { [.booking(id), .tags(tags), .occasion(occasion)] }
  var outline: StepOutline { StepOutline(booking: id, tags: tags) }

  mutating func name(_ booking: Booking.ID) { id = booking }

  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult {
    DeskResult(bookings: [try wiring.checkOutHandlers.checkOut(self)])
  }
}

extension WalkUp: DeskRequest, RoomWrite {
  var subjects: [Subject?] { [.person(person), .tags(tags), .occasion(occasion)] }
  var outline: StepOutline { StepOutline(person: person, tags: tags) }

  mutating func name(_ booking: Booking.ID) {}

  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult {
    DeskResult(bookings: [try wiring.checkOutHandlers.walkUp(self)])
  }
}

extension PassLoan: DeskRequest, RoomWrite {
  var subjects: [Subject?] { [.booking(id), .person(person), .occasion(occasion)] }
  var outline: StepOutline { StepOutline(booking: id, person: person) }

  mutating func name(_ booking: Booking.ID) { id = booking }

  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult {
    DeskResult(bookings: [try wiring.checkOutHandlers.pass(self)])
  }
}

extension CheckIn: DeskRequest, RoomWrite {
  var subjects: [Subject?] {
    [.booking(booking), .tags(tags), .tags(damage?.map(\.tag)), .occasion(occasion)]
  }
  var outline: StepOutline { StepOutline(booking: booking, tags: tags ?? []) }

  mutating func name(_ booking: Booking.ID) { self.booking = booking }

  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult {
    try wiring.checkInHandlers.checkIn(self)
  }
}

extension ReportDamage: DeskRequest {
  var subjects: [Subject?] { [.booking(booking), .tag(tag), .occasion(occasion)] }
  var outline: StepOutline { StepOutline(booking: booking, tags: [tag]) }

  mutating func name(_ booking: Booking.ID) { self.booking = booking }

  func take(by wiring: Wiring, attachments: [Data]) throws -> DeskResult {
    try wiring.checkInHandlers.reportDamage(self, attachments: attachments)
  }
}
