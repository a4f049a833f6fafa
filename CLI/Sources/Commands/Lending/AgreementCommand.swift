import Foundation
import GearbusServiceHost

extension Command {
  static let agreement = Command(
    "agreement", ["BOOKING"], summary: "Save a booking's signed agreement as a PDF",
    options: [
      Option("output", "FILE", help: "where to save it, or - (default: agreement-NUMBER.pdf)"),
      Option(
        "hand-over", "N", help: "which one, for gear collected in parts (default: the latest)"),
      .room, .json,
    ],
    example: "gear agreement 12 --output agreement.pdf"
  ) { invocation in
    let wanted = try invocation.number("hand-over", in: 1...10_000)
    let session = try await Session(invocation)
    var request = GetAgreement(booking: try await session.booking(invocation.operands[0]).id)
    if let wanted {
      request.handOver = try await session.client.items(
        ListHandOvers(booking: request.booking, kind: .out)
      )
      .first { $0.sequence == wanted }?.id
      guard request.handOver != nil else {
        throw ServiceError(.notFound, "The booking has no hand-over \(wanted).")
      }
    }
    let response = try await session.client.send(request)
    guard let pdf = response.attachments.first else {
      throw ServiceError(.internal, "The reply has no PDF.")
    }
    let path = invocation["output"] ?? URL(filePath: response.reply.fileName).lastPathComponent
    try invocation.terminal.save(pdf, to: path)
    guard path != "-" else { return }
    let count = response.reply.handOvers.count
    try invocation.show(response.reply) {
      "Saved \(path)."
        + (response.reply.voidedAt.map { " This hand-over was voided on \($0.day)." } ?? "")
        + (count > 1 && wanted == nil
          ? " The booking has \(count) hand-overs; --hand-over N gives another." : "")
    }
  }
}
