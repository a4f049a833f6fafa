import GearbusServiceHost

extension Command {
  static let bookingPrice = onBooking(
    "booking price", summary: "Override what a booking costs",
    details: "The word `none` takes an override back.",
    options: [
      Option("charged-days", "N", help: "in place of the days by the calendar"),
      Option("line", "LINE=AMOUNT", help: "the price of one whole line", repeats: true),
      Option("discount-percent", "N", help: "off the subtotal"),
      Option("discount", "AMOUNT", help: "off the subtotal"),
      Option("tax-percent", "N", help: "in place of the room's"),
      Option("deposit", "AMOUNT", help: "in place of the models'"),
    ],
    example: "--charged-days 2 --discount-percent 10"
  ) { booking, session, invocation in
    let read = EditReader(invocation, currency: booking.currency)
    let lines = try invocation.all("line").map { text in
      let (line, amount) = try Values.pair(text, option: "line", like: "2=15.00")
      guard let id = Int(line) else {
        throw UsageError(
          "--line must look like 2=15.00, with the LINE that `gear booking show` gives.")
      }
      return PriceBooking.Line(
        id: id,
        amount: amount == "none"
          ? nil : try Values.amount(amount, named: "--line", in: booking.currency))
    }
    return try await session.client.call(
      PriceBooking(
        id: booking.id, chargedDays: read.number("charged-days"), lines: lines,
        discountPercent: read.percent("discount-percent"), discount: read.amount("discount"),
        taxPercent: invocation.number("tax-percent", in: 0.0...100),
        deposit: read.amount("deposit"),
        clear: read.clear, version: booking.version))
  }

  static let pay = onBooking(
    "pay", ["[AMOUNT]"], summary: "Record a payment, refund, deposit or charge",
    details: "Without an AMOUNT it is all that is due of that kind.",
    options: [
      Option(
        "kind", "KIND",
        help: "payment, refund, deposit, deposit-refund or charge (default: payment)"),
      Option("method", "TEXT", help: "such as cash or card"),
      Option("note", "TEXT", help: "what it is for"),
    ],
    example: "135.00 --method card"
  ) { booking, session, invocation in
    let kind: LedgerEntry.Kind = try invocation.choice("kind") ?? .payment
    let due: [LedgerEntry.Kind: Money] = [
      .payment: booking.balance, .refund: 0 - booking.balance,
      .deposit: booking.deposit - booking.depositHeld, .depositRefund: booking.depositHeld,
    ]
    let given = try invocation.operands.dropFirst().first.map {
      try Values.amount($0, named: "AMOUNT", in: booking.currency)
    }
    guard let amount = given ?? due[kind].flatMap({ $0 > 0 ? $0 : nil }) else {
      throw UsageError("No \(kind) is due on booking \(booking.number). Give the AMOUNT.")
    }
    try await session.client.call(
      CreateEntry(
        booking: booking.id, kind: kind, amount: amount, method: invocation["method"],
        note: invocation["note"]))
    return try await session.booking(booking.id.description)
  }

  static let paymentList = Command(
    "payment list", ["[BOOKING]"], summary: "List payments and charges",
    options: [Option("from", "TIME", help: "only those since then"), .room, .json],
    example: "gear payment list 12"
  ) { invocation in
    let session = try await Session(invocation)
    var request = ListEntries(
      from: try invocation.period(in: await session.room(invocation)).from,
      limit: Limits.pageItems)
    if let number = invocation.operands.first {
      request.booking = try await session.booking(number).id
    }
    let entries = try await session.client.items(request).all()
    try invocation.show(entries) { table(entries) }
  }

  static let paymentVoid = Command(
    "payment void", ["ID"], summary: "Void a payment or waive a fee, by a reversing entry",
    details: "`gear payment list` shows the IDs.",
    options: [Option("reason", "TEXT", help: "why (required)"), .json],
    example: "gear payment void ent_1 --reason \"Typed twice\""
  ) { invocation in
    let request = VoidEntry(
      id: LedgerEntry.ID(invocation.operands[0]), reason: try invocation.require("reason"))
    let entry = try await Session(invocation).client.call(request)
    try invocation.show(entry) { table([entry]) }
  }

  private static func table(_ entries: [LedgerEntry]) -> String {
    Table.render(
      entries, empty: "No payments or charges.", .text("WHEN") { $0.at.dayAndMinute },
      .text("KIND") { $0.kind.name + ($0.reverses == nil ? "" : ", voided") },
      .number("AMOUNT") { $0.currency.format($0.amount) }, .text("METHOD") { $0.method },
      .text("BY") { $0.by }, .text("NOTE") { $0.note }, .text("ID") { $0.id.description })
  }
}
