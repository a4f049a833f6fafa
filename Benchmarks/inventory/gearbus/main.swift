import Foundation
import GearbusClient
import GearbusZeroMQ

// Clients of the inventory. `seed` fills rooms that have their gear. `catalogue`, `booking`,
// `concurrent` and `checkout`, each with a seed, print a call's mean milliseconds.

struct Desk {
  let client: ServiceClient
  let room: Room.ID
  let models: [GearModel]
  let signature = CheckOut.example.signature

  static func time(days: Double) -> RoomTime {
    RoomTime(Timestamp(Date(timeIntervalSinceNow: days * 86_400)))
  }
  static func someDay() -> Double { Double(2 + lrand48() % 88) }

  func tags(of model: GearModel) -> [String] { (0..<10).map { "T-\(model.name.suffix(4))-\($0)" } }

  /// Three lines of different models, for three days.
  func request(for people: [Person], pinsOneIn pins: Int = 50) -> CreateBooking {
    let first = lrand48()
    let step = 1 + lrand48() % (models.count * 9 / 20)
    let day = Self.someDay()
    let lines = (0..<3).map { models[(first + $0 * step) % models.count] }.map { model in
      LineRequest(
        model: model.id, quantity: 1,
        tags: lrand48() % pins == 0 ? [tags(of: model)[lrand48() % 10]] : nil)
    }
    return CreateBooking(
      person: people[lrand48() % people.count].id, from: Self.time(days: day),
      to: .at(Self.time(days: day + 3)), lines: lines)
  }

  /// Two pins now and then want one unit. The refusal counts as a call like any other.
  static func book(_ request: CreateBooking, with client: ServiceClient) async throws {
    do { try await client.call(request) } catch let error as ServiceError
      where error.status == .conflict && request.lines.contains(where: { $0.tags != nil })
    {}
  }

  func seed(bookings: Int) async throws {
    var people: [Person] = []
    for number in 1...400 {
      people.append(
        try await client.call(CreatePerson(room: room, name: "Sample Student \(number)")))
    }
    // Every model has been out once, and the benchmark copies those loans into the past.
    for first in stride(from: 0, to: models.count, by: 3) {
      let tags = (0..<3).map { self.tags(of: models[(first + $0) % models.count])[lrand48() % 10] }
      try await client.call(
        WalkUp(
          person: people[first % 400].id, to: .at(Self.time(days: 0.2)), tags: tags,
          signature: signature))
      try await client.call(CheckIn(tags: tags))
      try await client.call(Shelve(tags: tags))
    }
    for _ in 0..<bookings { try await Self.book(request(for: people), with: client) }
  }

  func mean(of count: Int, _ call: () async throws -> Void) async rethrows -> Double {
    let start = MonotonicTime.now
    for _ in 0..<count { try await call() }
    return (.now - start) / .milliseconds(count)
  }

  func catalogue() async throws -> Double {
    func ask() async throws {
      let day = Self.someDay()
      let reply = try await client.call(
        GetAvailability(from: Self.time(days: day), to: .at(Self.time(days: day + 3))))
      precondition(
        reply.models.count == models.count && reply.models.contains { $0.free < $0.total })
    }
    try await ask()
    return try await mean(of: 20, ask)
  }

  func checkOut(for person: Person) async throws -> Double {
    let chosen = models.dropFirst(lrand48() % 1900).prefix(30)
    let lines = chosen.map { LineRequest(model: $0.id, quantity: 10) }
    let booking = try await client.call(
      CreateBooking(
        person: person.id, from: Self.time(days: 0), to: .at(Self.time(days: 0.2)), lines: lines))
    let request = CheckOut(id: booking.id, tags: chosen.flatMap(tags), signature: signature)
    let milliseconds = try await mean(of: 1) { try await client.call(request) }
    try await client.call(CheckIn(booking: booking.id))
    return milliseconds
  }

  func people() async throws -> [Person] {
    try await client.items(ListPeople(room: room, limit: 1000)).all()
  }
}

/// 32 clients, spread over the rooms, each with its own connections and one booking in flight.
func bookConcurrently(at desks: [Desk]) async throws -> Double {
  var people = [[Person]]()
  for desk in desks { people.append(try await desk.people()) }
  var work = [(client: ServiceClient, requests: [CreateBooking])]()
  for number in 0..<32 {
    let client = try ServiceClient.connect()
    let room = number % desks.count
    try await client.call(ListRooms())
    work.append((client, (0..<50).map { _ in desks[room].request(for: people[room]) }))
  }
  let all = try await desks[0].mean(of: 1) {
    try await withThrowingDiscardingTaskGroup { group in
      for (client, requests) in work {
        group.addTask { for request in requests { try await Desk.book(request, with: client) } }
      }
    }
  }
  return all / Double(work.reduce(0) { $0 + $1.requests.count })
}

func run(_ job: String, with client: ServiceClient) async throws {
  var desks = [Desk]()
  for room in try await client.items(ListRooms()).all() {
    let models = try await client.items(ListModels(room: room.id, limit: 1000)).all()
    desks.append(Desk(client: client, room: room.id, models: models))
  }
  let desk = desks[0]
  switch job {
  case "seed": for desk in desks { try await desk.seed(bookings: 3340 / desks.count) }
  case "catalogue": print(try await desk.catalogue())
  case "concurrent": print(try await bookConcurrently(at: desks))
  case "booking":
    let people = try await desk.people()
    print(
      try await desk.mean(of: 500) { try await Desk.book(desk.request(for: people), with: client) })
  default: print(try await desk.checkOut(for: desk.people()[0]))
  }
}

let job = CommandLine.arguments[1]
let client = try ServiceClient.connect()
// Each job has numbers of its own, so that none repeats the bookings of another.
srand48(job.utf8.count * 1000 + (CommandLine.arguments.dropFirst(2).first.flatMap { Int($0) } ?? 0))
try await Task.detached(executorPreference: (client.transport as? ZeroMQTransport)?.executor) {
  [job, client] in
  try await run(job, with: client)
}.value
