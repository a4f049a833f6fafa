import GearbusServiceHost

extension Command {
  static let stockDeliver = adjusting(
    "stock deliver", by: 1, summary: "Add a delivery to the stock",
    example: "12 --reason \"Order 2031-17\"")

  static let stockWriteOff = adjusting(
    "stock write-off", by: -1, summary: "Take spoilt or missing stock off the books",
    example: "2 --reason \"Dried out\"")

  static let stockReturn = onBooking(
    "stock return", ["ITEM..."], summary: "Take back consumables that were not used",
    details: "They go back into the stock, and the booking is no longer charged for them.",
    options: [stockReason], example: "\"2x Gaffer tape\" --reason Unopened"
  ) { booking, session, invocation in
    try await session.client.call(
      ReturnUnused(
        booking: booking.id, stock: session.counts(Array(invocation.operands.dropFirst())) ?? [],
        reason: invocation.require("reason")))
  }

  private static let stockReason = Option("reason", "TEXT", help: "for the history (required)")

  private static func adjusting(_ name: String, by sign: Int, summary: String, example: String)
    -> Command
  {
    Command(
      name, ["MODEL", "QUANTITY"], summary: summary, options: [stockReason, .room, .json],
      example: "gear \(name) \"Gaffer tape\" \(example)"
    ) { invocation in
      let reason = try invocation.require("reason")
      guard let quantity = Int(invocation.operands[1]),
        (1...GearModel.quantityLimit).contains(quantity)
      else {
        throw UsageError(
          "QUANTITY must be a number from 1 to \(GearModel.quantityLimit), not \(invocation.operands[1].quoted)."
        )
      }
      let session = try await Session(invocation)
      let model = try await session.client.call(
        AdjustStock(
          model: session.model(invocation.operands[0]).id, change: sign * quantity, reason: reason))
      let currency = try await session.room(invocation).currency
      try invocation.show(model) { table([model], currency) }
      if sign < 0 { try await warnOfRisks(to: model.id, session, invocation) }
    }
  }
}
