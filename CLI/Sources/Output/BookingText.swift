import GearbusServiceHost

extension Booking {
  var statusText: String {
    (overdue ? "overdue" : status.name) + (statusReason.map { " (\($0))" } ?? "")
      + (openOffer == nil ? "" : ", to be accepted") + (lesson == nil ? "" : ", for a lesson")
      + (atRisk ? ", at risk" : "")
  }

  private var openOffer: Timestamp? { status.isOpen ? offeredUntil : nil }

  /// What has to happen before the gear can be collected.
  private var conditions: [String?] {
    let offer = openOffer.map {
      "The waiting list offers it until \($0.dayAndMinute). To keep it: gear waitlist accept \(number)"
    }
    let expiry = expiresAt.flatMap {
      $0 == to || $0 == openOffer
        ? nil
        : "Held until \($0.dayAndMinute), unless it is \(status == .requested ? "confirmed" : "collected")."
    }
    let needed = status == .requested || status == .confirmed ? trainings : nil
    return [
      offer, expiry, approvers == nil ? nil : "An instructor of theirs can approve it.",
      needed.map { "Relies on the training: \($0.joined(separator: ", "))." },
    ]
  }

  /// A loan that waits in the offline queue has no number yet.
  var title: String { number > 0 ? "Booking \(number)" : "Queued loan" }

  var endText: String { to?.dayAndMinute ?? "open-ended" }

  /// Nil in a room without prices.
  func amountText(_ amount: Money) -> String? { showsMoney ? currency.format(amount) : nil }

  /// The booking with its lines, for a person to read.
  var text: String {
    func count(_ title: String, _ stages: Stage...) -> Table<Line>.Column {
      .number(title) { line in
        let quantity = stages.reduce(0) { $0 + line.quantity(at: $1) }
        return quantity > 0 ? quantity : nil
      }
    }
    let table = Table.render(
      lines, .number("LINE") { showsMoney ? $0.id : nil }, .number("QTY") { $0.quantity },
      .text("ITEM") { ($0.partOf == nil ? "" : "  ") + $0.name },
      .text("TAGS") { $0.tags.joined(separator: ", ") }, count("PREPPED", .prepped),
      count("OUT", .out), count("IN", .in), count("SHELVED", .shelved),
      count("USED", .used), count("UNUSED", .unused), count("LOST", .lost),
      count("RELEASED", .released),
      .number("AMOUNT") { printedAmount(of: $0).flatMap(amountText) })
    let heading = [
      "\(title) for \(personName): \(statusText)", "\(from.dayAndMinute) to \(endText)",
    ]
    let details = conditions + [crewText.map { "Crew: \($0)." }, notes, table]
    return (heading + details.compactMap(\.self) + sums).joined(separator: "\n")
  }

  private var sums: [String] {
    guard showsMoney else { return [] }
    let extras = [
      ("Fees", fees), ("Late fee so far", accruingFee), ("Paid", paid),
      ("Deposit to ask for", status.isOpen && depositHeld < deposit ? deposit - depositHeld : 0),
      ("Deposit held", depositHeld),
    ]
    let owed =
      balance == total
      ? [] : [(balance < 0 ? "To refund" : "To pay", balance < 0 ? 0 - balance : balance)]
    let rows: [(String, Money)] =
      adjustments + [("Total for \(counted(chargedDays, "day"))", total)]
      + extras.filter { $0.1 != 0 } + owed
    return rows.map { "\($0): \(currency.format($1))" }
  }

  static func table(_ bookings: [Booking], empty: String) -> String {
    Table.render(
      bookings, empty: empty, .number("NO.") { $0.number > 0 ? $0.number : nil },
      .text("STATUS") { $0.statusText },
      .text("PERSON") { $0.personName },
      .text("FROM") { $0.from.dayAndMinute }, .text("TO") { $0.endText },
      .text("GEAR") { booking in
        let text = booking.lines.filter { $0.partOf == nil }.map {
          $0.quantity > 1 ? "\($0.quantity)x \($0.name)" : $0.name
        }.joined(separator: ", ")
        return text.count > 44 ? text.prefix(43) + "…" : text
      }, .number("TOTAL") { $0.amountText($0.total) },
      .number("OWED") {
        let isAllToCome =
          $0.balance == $0.total && ($0.total == 0 || ![.out, .returned].contains($0.status))
        return isAllToCome ? nil : $0.amountText($0.balance)
      })
  }
}

extension DeskResult {
  /// What staff have to act on.
  var warnings: [String] {
    missing.map { "Missing from \($0.kit): \($0.tag ?? "\($0.quantity) ×") \($0.name)" }
      + affected.map {
        "Now at risk: booking \($0.number) for \($0.personName), from \($0.from.dayAndMinute)"
      }
  }

  var text: String {
    (bookings.map(\.text) + [warnings.joined(separator: "\n")]).filter { !$0.isEmpty }.joined(
      separator: "\n\n")
  }
}
