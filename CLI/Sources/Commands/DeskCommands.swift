import Foundation
import GearbusServiceHost

extension Command {
  static let checkOut = Command(
    "checkout", ["BOOKING", "[TAG...]"], summary: "Hand gear over against a signature",
    details: """
      The signature is a JSON file {"strokes": [[[x, y], ...], ...]}, or - for standard input.
      Counted stock on the booking goes out too, unless --stock counts it. What is not collected
      stays held.
      """,
    options: [
      Option("signature", "FILE", help: "the borrower's signature (required)"),
      Option("line", "N", help: "which line to take, if the file has one drawing a line"),
      Option(
        "stock", "ITEM", help: "counted gear that goes out, such as \"3x XLR cable\"", repeats: true
      ), .room, .json,
    ],
    example: "gear checkout 12 CAM-001 CAM-002 --signature signature.json"
  ) { arguments in
    let (path, line) = try (
      arguments.require("signature"), arguments.number("line", in: 1...1_000_000)
    )
    let drawings = try Drawings.read(path).filter { $0.line == line ?? $0.line }
    guard drawings.count == 1 else {
      throw ServiceError(
        .invalid,
        drawings.isEmpty
          ? "\(path) has no drawing\(line.map { " on line \($0)" } ?? "")."
          : "\(path) has \(drawings.count) drawings. Choose one with --line N.")
    }
    let signature = Signature(strokes: try Drawings.decode(drawings[0], of: path))
    let session = try await Session(arguments)
    let request = try await CheckOut(
      id: session.booking(arguments.operands[0]).id, tags: Array(arguments.operands.dropFirst()),
      stock: Values.stock(arguments, session: session), signature: signature)
    try show(await session.client.call(request), arguments)
  }

  static let checkIn = Command(
    "checkin", ["[TAG...]"], summary: "Take gear back",
    details:
      "Counted stock comes back with a booking's last tagged unit, unless --stock counts it.",
    options: [
      Option("booking", "BOOKING", help: "alone, takes back all that is out on it"),
      Option(
        "stock", "ITEM", help: "counted gear that is back, such as \"2x XLR cable\"", repeats: true),
      .room, .json,
    ],
    example: "gear checkin CAM-001 CAM-002"
  ) { arguments in
    guard !arguments.operands.isEmpty || arguments.has("booking") else {
      throw UsageError("Give the tags, or --booking.")
    }
    let session = try await Session(arguments)
    var request = CheckIn(
      tags: arguments.operands, stock: try await Values.stock(arguments, session: session))
    if let number = arguments["booking"] { request.booking = try await session.booking(number).id }
    let bookings = try await session.client.call(request).bookings
    try Terminal.show(bookings, arguments) { bookings.map(\.card).joined(separator: "\n\n") }
  }

  static let agreement = Command(
    "agreement", ["BOOKING"], summary: "Save a booking's signed agreement as a PDF",
    options: [
      Option("output", "FILE", help: "where to save it, or - (default: agreement-NUMBER.pdf)"),
      Option(
        "hand-over", "N", help: "which one, for gear collected in parts (default: the latest)"),
      .room, .json,
    ],
    example: "gear agreement 12 --output agreement.pdf"
  ) { arguments in
    let (wanted, session) = try await (
      arguments.number("hand-over", in: 1...10_000), Session(arguments)
    )
    var request = GetAgreement(booking: try await session.booking(arguments.operands[0]).id)
    if let wanted {
      request.handOver = try await session.client.items(ListHandOvers(booking: request.booking))
        .first { $0.sequence == wanted }?.id
      guard request.handOver != nil else {
        throw ServiceError(.notFound, "The booking has no hand-over \(wanted).")
      }
    }
    let response = try await session.client.send(request)
    guard let pdf = response.attachments.first else {
      throw ServiceError(.internal, "The reply has no PDF.")
    }
    let path = arguments["output"] ?? URL(filePath: response.reply.fileName).lastPathComponent
    try Terminal.output(pdf, to: path)
    guard path != "-" else { return }
    let count = response.reply.handOvers.count
    try Terminal.show(response.reply, arguments) {
      "Saved \(path)."
        + (count > 1 && wanted == nil
          ? " It is the last of \(count) hand-overs; --hand-over N gives another." : "")
    }
  }
}
