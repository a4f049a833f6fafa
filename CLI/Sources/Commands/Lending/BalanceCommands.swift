import GearbusServiceHost

extension Command {
  static let balance = Command(
    "balance", ["PERSON"], summary: "Show what somebody owes over all their bookings",
    details: Values.personHelp, options: [.room, .json], example: "gear balance S1001"
  ) { invocation in
    let session = try await Session(invocation)
    let person = try await session.person(invocation.operands[0])
    let balance = try await session.client.call(GetBalance(person: person.id))
    try invocation.show(balance) {
      ([person.name] + person.remarks + [balance.text]).joined(separator: "\n")
    }
  }

  static let payBalance = Command(
    "pay-balance", ["PERSON", "[AMOUNT]"],
    summary: "Record one payment against all that somebody owes",
    details: "Without an AMOUNT it is all that they owe. The oldest booking is paid first.",
    options: [
      Option("method", "TEXT", help: "such as cash or card"),
      Option("note", "TEXT", help: "what it is for"), .room, .json,
    ],
    example: "gear pay-balance S1001 --method card"
  ) { invocation in
    let session = try await Session(invocation)
    let before = try await session.client.call(
      GetBalance(person: session.person(invocation.operands[0]).id))
    let given = try invocation.operands.dropFirst().first.map {
      try Values.amount($0, named: "AMOUNT", in: before.currency)
    }
    guard given != nil || before.owed > 0 else {
      throw ServiceError(.conflict, "\(before.personName) owes nothing.")
    }
    let request = PayBalance(
      person: before.person, amount: given ?? before.owed, method: invocation["method"],
      note: invocation["note"])
    let after = try await session.client.call(request)
    try invocation.show(after) {
      "\(after.personName) paid \(after.currency.format(request.amount)).\n\(after.text)"
    }
  }
}
