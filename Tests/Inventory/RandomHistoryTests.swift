import GearbusServiceHost
import GearbusTestSupport
import Testing

/// The availability rule the slow way, in whole hours, from nothing but what the lists show.
private struct Oracle {
  struct Need {
    var hours: Range<Int>
    var tag: String?
  }

  let tags: [String]
  let buffer: Int
  var needs: [Need] = []

  /// Tries every unit for every need.
  func fits(_ wanted: [Need]) -> Bool {
    let all = (needs + wanted).sorted { ($0.tag == nil ? 1 : 0) < ($1.tag == nil ? 1 : 0) }
    func place(_ given: [String]) -> Bool {
      guard given.count < all.count else { return true }
      let need = all[given.count]
      return tags.contains { tag in
        need.tag ?? tag == tag
          && !zip(given, all).contains { $0 == tag && $1.hours.overlaps(need.hours) }
          && place(given + [tag])
      }
    }
    return place([])
  }

  func wanted(_ hours: Range<Int>, quantity: Int, pin: String? = nil) -> [Need] {
    (0..<quantity).map {
      Need(hours: hours.lowerBound..<hours.upperBound + buffer, tag: $0 == 0 ? pin : nil)
    }
  }
}

private final class Simulation {
  let cage: Cage
  let model: GearModel.ID
  let tags = ["CAM1", "CAM2", "CAM3"]
  let buffer: Int
  let start: Timestamp
  var random: SeededGenerator
  var hour = 0
  var outcomes: Set<String> = []

  init(seed: UInt64) async throws {
    // Half the runs have two replicas, each of which has to learn of the other's writes.
    let storage = try TestStorage(lasting: seed > 6)
    cage = try await Cage(storage: storage)
    if seed > 6 {
      try await cage.bus.start(.inventory, environment: .init(storage, clock: cage.clock))
    }
    random = SeededGenerator(seed: seed)
    buffer = Int(seed % 3)
    model = try await cage.model(units: 3)
    start = cage.clock.now()
    try await cage.staff.call(UpdateRoom(bufferMinutes: buffer * 60, graceMinutes: 0, lateDays: 1))
    // With these, far ahead, the model is busy enough for its schedule to be kept between calls.
    guard seed > 3 else { return }
    try await cage.staff.call(
      CreateBooking(
        person: cage.b, from: time(2000), to: .at(time(2001)),
        lines: [LineRequest(model: model, quantity: 1)], weeks: 40))
  }

  func bookings() async throws -> [Booking] {
    try await cage.staff.items(ListBookings(person: cage.a)).all()
  }

  func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &random) }
  func time(_ hour: Int) -> RoomTime { RoomTime(start + .hours(hour)) }
  func hour(of time: Timestamp?) -> Int {
    Int(((time ?? start).millisecondsSince1970 - start.millisecondsSince1970) / 3_600_000)
  }

  func oracle(without skipped: Booking.ID? = nil) async throws -> Oracle {
    var oracle = Oracle(tags: tags, buffer: buffer)
    var busy: [(tag: String, hours: Range<Int>)] = []
    for booking in try await bookings() where booking.id != skipped {
      let from = hour(of: booking.from)
      let to = hour(of: booking.to)
      for piece in booking.lines[0].pieces {
        if piece.stage.isWaiting, to + buffer > hour {
          oracle.needs += Array(
            repeating: .init(hours: max(from, hour)..<to + buffer, tag: piece.tag),
            count: piece.quantity)
        } else if let tag = piece.tag, piece.stage == .out {
          busy.append((tag, hour..<(to > hour ? to + buffer : hour + 24)))
        } else if let tag = piece.tag, piece.stage == .in,
          hour(of: piece.returned?.at) + buffer > hour
        {
          busy.append((tag, hour..<hour(of: piece.returned?.at) + buffer))
        }
      }
    }
    busy += try await cage.staff.call(ListRepairs(over: false)).items.map {
      ($0.tag, max(hour, hour(of: $0.from))..<hour(of: $0.to))
    }
    // An hour in which a unit is away for two reasons counts once.
    for tag in tags {
      oracle.needs += Set(busy.filter { $0.tag == tag }.flatMap(\.hours)).sorted().map {
        .init(hours: $0..<$0 + 1, tag: tag)
      }
    }
    return oracle
  }

  func step() async throws {
    let open = try await bookings().filter {
      $0.status.isOpen && hour(of: $0.to) > hour
    }
    let some = open.randomElement(using: &random)
    let tag = tags[number(0...2)]
    let from = hour + number(0...30)
    switch number(0...11) {
    case 0...4:
      try await book(
        from..<from + number(1...12), quantity: number(1...2), pin: number(0...1) == 0 ? tag : nil)
    case 5:
      if let some, some.status == .confirmed, some.lines[0].pieces.allSatisfy(\.stage.isWaiting) {
        try await move(some, to: from..<from + number(1...12))
      }
    case 6:
      if let some {
        try await onDesk(some) { CheckOut(id: $0, tags: [tag], signature: Cage.signature) }
      }
    case 7:
      _ = await failure {
        try await number(0...2) == 0 ? cage.staff.call(Shelve(tags: [tag])) : cage.checkIn(tag)
      }
    case 8: if let some { try await onDesk(some) { PrepBooking(id: $0, tags: [tag]) } }
    case 9:
      let repair = from..<from + number(1...4)
      if try await oracle().fits([.init(hours: repair, tag: tag)]) {
        try await cage.staff.call(
          CreateRepair(tag: tag, from: time(from), to: .at(time(repair.upperBound))))
      }
    default:
      let hours = number(1...6)
      hour += hours
      cage.clock.advance(by: .hours(hours))
    }
  }

  private func book(_ hours: Range<Int>, quantity: Int, pin: String?) async throws {
    let oracle = try await oracle()
    // Late gear can leave a pool over-booked. Then there is no assignment to agree on.
    guard oracle.fits([]) else {
      _ = outcomes.insert("over-booked")
      return
    }
    let from = time(hours.lowerBound)
    let to = PeriodEnd.at(time(hours.upperBound))
    let free = (1...3).count { oracle.fits(oracle.wanted(hours, quantity: $0)) }
    for model in [model, nil] {
      #expect(
        try await cage.staff.call(GetAvailability(from: from, to: to, model: model)).models.map(
          \.free) == [free])
    }
    let lines = [LineRequest(model: model, quantity: quantity, tags: pin.map { [$0] })]
    let refusal = await failure {
      try await cage.staff.call(CreateBooking(person: cage.a, from: from, to: to, lines: lines))
    }
    #expect(
      refusal?.status
        == (oracle.fits(oracle.wanted(hours, quantity: quantity, pin: pin)) ? nil : .conflict))
    outcomes.insert(refusal == nil ? "booked" : "refused")
    guard let refusal else { return }
    let next = (hours.lowerBound..<200).first {
      oracle.fits(oracle.wanted($0..<$0 + hours.count, quantity: quantity, pin: pin))
    }
    #expect(refusal.details["nextFit"]?["from"]?.string == next.map { time($0).description })
  }

  private func move(_ booking: Booking, to hours: Range<Int>) async throws {
    guard try await oracle().fits([]) else { return }
    let others = try await oracle(without: booking.id)
    let wanted = booking.lines[0].pieces.flatMap {
      others.wanted(hours, quantity: $0.quantity, pin: $0.tag)
    }
    let refusal = await failure {
      try await cage.staff.call(
        ChangeBooking(id: booking.id, from: time(hours.lowerBound), to: .at(time(hours.upperBound)))
      )
    }
    #expect(refusal?.status == (others.fits(wanted) ? nil : .conflict))
  }

  /// Whatever the desk accepts has to leave every other promise keepable.
  private func onDesk(_ booking: Booking, _ request: (Booking.ID) -> some InventoryRequest)
    async throws
  {
    // At the desk a unit's turnaround counts as over, so end it for the oracle too.
    for tag in tags { _ = await failure { try await cage.staff.call(Shelve(tags: [tag])) } }
    let wasSound = try await oracle().fits([])
    let refusal = await failure { try await cage.staff.call(request(booking.id)) }
    #expect(refusal?.status ?? .conflict == .conflict)
    guard refusal == nil, wasSound else { return }
    #expect(try await oracle().fits([]))
    outcomes.insert("desk")
  }
}

@Suite struct RandomHistoryTests {
  @Test(arguments: 1...12 as ClosedRange<UInt64>) func theServiceAgreesWithBruteForce(seed: UInt64)
    async throws
  {
    let simulation = try await Simulation(seed: seed)
    for _ in 0..<100 { try await simulation.step() }
    #expect(simulation.outcomes.isSuperset(of: ["booked", "refused", "desk"]))
  }
}
