import GearbusServiceHost

extension Command {
  static let roomShow = Command(
    "room show", summary: "Show the room's settings", options: [.room, .json],
    example: "gear room show"
  ) { arguments in
    try show(await Session(arguments).room(arguments), arguments)
  }

  static let roomSet = Command(
    "room set", summary: "Change the room's name, time zone, currency or terms",
    options: [
      Option("name", "NAME", help: "as agreements show it"),
      Option("time-zone", "ZONE", help: "such as America/New_York"),
      Option("currency", "CODE", help: "such as EUR; set it before you enter prices"),
      Option("terms", "FILE", help: "a UTF-8 text file with what borrowers sign"), .room, .json,
    ],
    example: "gear room set --name \"Film cage\" --time-zone America/New_York"
  ) { arguments in
    var request = UpdateRoom(name: arguments["name"], timeZone: arguments["time-zone"])
    if let code = arguments["currency"] {
      request.currency = try? Currency(parsing: code)
      guard request.currency != nil else {
        throw UsageError("--currency must be a three-letter code such as EUR, not \(code.quoted).")
      }
    }
    if let path = arguments["terms"] {
      guard let text = String(validating: try Terminal.input(path), as: UTF8.self) else {
        throw ServiceError(.invalid, "\(path) is not UTF-8 text. Save it as plain text in UTF-8.")
      }
      request.terms =
        String(text.trimmingPrefix("\u{FEFF}").map { $0.isNewline ? "\n" : $0 }).trimmed
    }
    try show(await Session(arguments).client.call(request), arguments)
  }

  private static func show(_ room: Room, _ arguments: Arguments) throws {
    try Terminal.show(room, arguments) {
      "\(room.name)\nTime zone: \(room.timeZone)\nCurrency:  \(room.currency)\n\n\(room.terms)"
    }
  }
}
