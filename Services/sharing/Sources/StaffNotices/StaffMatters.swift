import GearbusServiceHost

/// Things that need a room's staff, and their mail.
struct StaffMatters: Sendable {
  /// The most of each kind that a mail lists.
  private static let listLimit = 50

  var requests: [Booking] = []
  var risks: [Booking] = []
  var problems: [ProblemReport] = []

  var isEmpty: Bool { requests.isEmpty && risks.isEmpty && problems.isEmpty }

  /// Those whom the mail names.
  var people: Set<Person.ID> {
    Set(
      (requests.prefix(Self.listLimit) + risks.prefix(Self.listLimit)).map(\.person)
        + problems.prefix(Self.listLimit).map(\.person))
  }

  /// `link` gives the address of a page of the web app.
  func words(link: (_ page: String) throws -> String) rethrows -> (subject: String, body: String) {
    let sections = [
      (counted(requests.count, "new request"), requests.map(Self.entry)),
      ("\(counted(risks.count, "booking")) at risk", risks.map(Self.entry)),
      (counted(problems.count, "reported problem"), problems.map(Self.entry)),
    ].filter { !$0.1.isEmpty }
    var paragraphs: [String] = []
    for (title, entries) in sections {
      paragraphs.append(title + ":")
      for entry in entries.prefix(Self.listLimit) {
        // Nothing that a borrower wrote starts a line, so it cannot pass for another entry.
        let detail = entry.detail.split(whereSeparator: \.isNewline).joined(separator: " ")
        try paragraphs.append("\(entry.title)\n  \(detail)\n  \(link("booking/\(entry.booking)"))")
      }
      if entries.count > Self.listLimit {
        try paragraphs.append("And \(entries.count - Self.listLimit) more: \(link("today"))")
      }
    }
    return (sections.map(\.0).joined(separator: ", "), paragraphs.joined(separator: "\n\n"))
  }

  private typealias Entry = (booking: Booking.ID, title: String, detail: String)

  private static func entry(_ booking: Booking) -> Entry {
    (
      booking.id,
      "Booking \(booking.number) for \(booking.personName), \(booking.from.dayAndMinute) to \(booking.to?.dayAndMinute ?? "no set date")",
      booking.gearInWords().joined(separator: ", ")
    )
  }

  private static func entry(_ report: ProblemReport) -> Entry {
    (
      report.booking,
      "Booking \(report.number) for \(report.personName)\(report.photo == nil ? "" : ", with a photo")",
      report.noteInWords
    )
  }
}
