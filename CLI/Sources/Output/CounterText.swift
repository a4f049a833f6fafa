import GearbusServiceHost

extension CheckOutPreview.Problem {
  var text: String { message + (rule == nil ? "" : " Staff can override this.") }
}

extension CheckOutPreview {
  var text: String {
    let amounts = quote.map { quote in
      ["Total for \(counted(quote.chargedDays, "day")): \(quote.currency.format(total))"]
        + (deposit > 0 ? ["Deposit to ask for: \(quote.currency.format(deposit))"] : [])
    }
    let verdict =
      problems.isEmpty ? ["It can be handed over."] : problems.map { "Problem: \($0.text)" }
    return ((amounts ?? []) + verdict).joined(separator: "\n")
  }
}

extension Balance {
  /// What the desk should know of their money and their gear. Nothing, if all is well.
  var remarks: [String] {
    let late = bookings.filter(\.overdue).map {
      "booking \($0.number) is overdue since \($0.endText)"
    }
    return
      (owed == 0
      ? [] : [owed > 0 ? "owes \(currency.format(owed))" : "is owed \(currency.format(0 - owed))"])
      + late
  }

  var text: String {
    let table = Table.render(
      bookings, empty: "Nothing is open.", .number("NO.") { $0.number },
      .text("STATUS") { $0.statusText },
      .text("TO") { $0.endText }, .number("TOTAL") { $0.currency.format($0.total) },
      .number("FEES") { $0.fees == 0 ? nil : $0.currency.format($0.fees) },
      .number("PAID") { $0.paid == 0 ? nil : $0.currency.format($0.paid) },
      .number("BALANCE") { $0.currency.format($0.balance) })
    let sums =
      [("Late fees so far", accruingFees), ("Deposits held", depositsHeld)].filter { $0.1 != 0 }
      + [owed < 0 ? ("To refund", 0 - owed) : ("To pay", owed)]
    return ([table] + sums.map { "\($0): \(currency.format($1))" }).joined(separator: "\n")
  }
}

extension Person {
  /// What the desk should know of them.
  var remarks: [String] {
    [
      archivedInWords, block.map { "BLOCKED: \($0)" }, deskNote.map { "note: \($0)" },
      notes.map { "staff's notes: \($0)" },
    ]
    .compactMap(\.self)
  }
}

extension StepProblem {
  static func table(_ problems: [StepProblem], empty: String) -> String {
    Table.render(
      problems, empty: empty, .text("STEP") { $0.id.description },
      .text("WHEN") { $0.done.at.dayAndMinute },
      .text("BY") { $0.done.by },
      .text("WHAT") { String($0.operation.trimmingPrefix("inventory.")) },
      .text("PERSON") { $0.personName }, .text("TAGS") { $0.tags.joined(separator: ", ") },
      .text("PROBLEM") { $0.message }, .text("SETTLED") { $0.note })
  }
}
