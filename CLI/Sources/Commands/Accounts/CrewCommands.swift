import GearbusServiceHost

extension Command {
  static let crewInvite = Command(
    "crew invite", ["USERNAME"], summary: "Ask a member to be your crew", options: [.json],
    example: "gear crew invite sample.friend"
  ) { invocation in
    try invocation.show(
      await Session(invocation).client.call(InviteCrew(username: invocation.operands[0]))
    ) {
      "If there is such a member, they can now accept."
    }
  }

  static let crewAccept = Command(
    "crew accept", ["USERNAME"], summary: "Accept a member's invitation", options: [.json],
    example: "gear crew accept sample.friend"
  ) { invocation in
    let mate = try await Session(invocation).client.call(
      AcceptCrew(username: invocation.operands[0]))
    try invocation.show(mate) { "\(mate.name) is in your crew." }
  }

  static let crewRemove = Command(
    "crew remove", ["USERNAME"],
    summary: "Part from a crew mate, or decline or withdraw an invitation", options: [.json],
    example: "gear crew remove sample.friend"
  ) { invocation in
    try invocation.show(
      await Session(invocation).client.call(RemoveCrew(username: invocation.operands[0]))
    ) { "Removed." }
  }

  static let crewList = Command(
    "crew list", summary: "List your crew and open invitations",
    options: [Option("level", "1|2", help: "2 for your mates' mates, by name only"), .json],
    example: "gear crew list --level 2"
  ) { invocation in
    let level = try invocation.number("level", in: 1...2)
    let client = try await Session(invocation).client
    var mates: [CrewMate] = []
    for status in level == 2 ? [.accepted] : CrewMate.State.known {
      mates += try await client.items(ListCrew(level: level, status: status)).all()
    }
    try invocation.show(mates) {
      Table.render(
        mates, empty: "Nobody. `gear crew invite` asks a member.", .text("NAME") { $0.name },
        .text("USERNAME") { $0.username },
        .text("INVITATION") {
          $0.status == .asking ? "waits for you" : $0.status == .asked ? "waits for them" : nil
        })
    }
  }

  static let bookingCrew = Command(
    "booking crew", ["BOOKING", "MATE"], summary: "Let a crew mate see or collect your booking",
    options: [
      Option("may", "see|collect|nothing", help: "what they may do (default: see)"), .room, .json,
    ],
    example: "gear booking crew 12 sample.friend --may collect"
  ) { invocation in
    let may = try invocation.choice("may", among: ["see", "collect", "nothing"]) ?? "see"
    let session = try await Session(invocation)
    let request = try await NameCrewMate(
      id: session.booking(invocation.operands[0]).id,
      mate: session.crewMate(invocation.operands[1]),
      may: may == "nothing" ? nil : .init(name: may))
    let booking = try await session.client.call(request)
    try invocation.show(booking) {
      "Booking \(booking.number): \(booking.crewText ?? "no crew mate is on it")."
    }
  }
}

extension Booking {
  var crewText: String? {
    crew?.map { "\($0.name) may \($0.may)" }.joined(separator: ", ").nonEmpty
  }
}
