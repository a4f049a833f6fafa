import GearbusCrypto
import GearbusDatabase

/// Gives a borrower the answer to a problem that they reported, and again if it is changed.
struct ProblemAnswers: Sendable {
  let inventory: any InventoryService
  let mails: RoomMails

  func examine(_ id: ProblemReport.ID) async throws -> JobCompletion {
    guard let report = try await inventory.call(ListProblems(id: id)).items.first,
      report.settled != nil, let answer = report.answer
    else { return { _ in .done } }
    let person = try await inventory.person(report.person)
    let room = try await inventory.room(report.room)
    return { transaction in
      guard
        try MailedStore(transaction).isNew(Digest.sha256(text: answer), for: id, of: report.person)
      else { return .done }
      let values = try [
        "number": String(report.number), "problem": report.noteInWords, "answer": answer,
        "link": mails.link(to: "booking/\(report.booking)", in: transaction),
      ]
      try mails.queue(.problemAnswer, to: person, of: room, values: values, in: transaction)
      return .done
    }
  }
}

extension ProblemReport {
  var noteInWords: String { (tag.map { "\($0): " } ?? "") + note }
}
