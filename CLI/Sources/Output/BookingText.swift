import GearbusServiceHost

extension Booking {
  var statusText: String { overdue ? "overdue" : status.name }
  var endText: String { to?.dayAndMinute ?? "open-ended" }

  /// Nil in a room without prices.
  func amountText(_ amount: Money) -> String? { total > 0 ? currency.format(amount) : nil }

  /// The booking with its lines, for a person to read.
  var card: String {
    let table = Table.render(
      lines, .number("QTY") { $0.quantity }, .text("MODEL") { $0.modelName },
      .text("TAGS") { $0.tags.joined(separator: ", ") },
      .number("OUT") { $0.out > 0 ? $0.out : nil },
      .number("BACK") { $0.returned > 0 ? $0.returned : nil },
      .number("AMOUNT") { amountText($0.amount) })
    let sum = amountText(total).map { "\nTotal for \(counted(chargedDays, "day")): \($0)" } ?? ""
    return
      "Booking \(number) for \(personName): \(statusText)\n\(from.dayAndMinute) to \(endText)\n\(table)\(sum)"
  }
}
