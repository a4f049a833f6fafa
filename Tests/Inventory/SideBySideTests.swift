import GearbusDatabase
import GearbusTestSupport
import Testing

/// On PostgreSQL the rooms' writes run at the same time.
@Suite struct SideBySideTests {
  @Test func roomsThatAreBusyAtOnceEachKeepTheirBooks() async throws {
    let storage = try TestStorage(lasting: true)
    let cage = try await Cage(storage: storage)
    try await cage.bus.start(.inventory, environment: .init(storage, clock: cage.clock))
    let staff = cage.staff
    var requests = [CreateBooking]()
    for number in 0..<4 {
      let room = try await cage.bus.client(as: .admin).call(CreateRoom(name: "Room \(number)")).id
      let person = try await staff.call(CreatePerson(room: room, name: "Borrower"))
      let model = try await staff.call(CreateModel(room: room, name: "Cable", stock: 5))
      requests.append(cage.request(model.id, 3..<5, for: person.id))
    }
    let booked = try await withThrowingTaskGroup(of: Booking?.self) { group in
      for request in (0..<8).flatMap({ _ in requests }) {
        group.addTask {
          do {
            let booking = try await staff.call(request)
            try await staff.call(CreateEntry(booking: booking.id, kind: .payment, amount: 100))
            return booking
          } catch let error as ServiceError where error.status == .conflict {
            return nil
          }
        }
      }
      return try await group.reduce(into: [Booking]()) { $0 += $1.map { [$0] } ?? [] }
    }
    let rooms = Dictionary(grouping: booked, by: \.room)
    #expect(rooms.values.map { $0.map(\.number).sorted() } == requests.map { _ in Array(1...5) })
    for room in rooms.keys {
      #expect(try await staff.items(ListEntries(room: room)).all().count == 5)
      #expect(try await staff.items(ListHistory(room: room, action: .money)).all().count == 5)
    }
  }
}
