import GearbusServiceHost

extension Command {
  static let documentSettingsShow = Command(
    "stationery show", summary: "Show how the room's documents and mails look",
    options: [.room, .json], example: "gear stationery show"
  ) { invocation in
    try show(await Session(invocation).client.call(GetDocumentSettings()), invocation)
  }

  static let documentSettingsSet = Command(
    "stationery set", summary: "Set the room's paper, logo and reminders",
    options: [
      Option("paper", "a4|letter", help: "for documents"),
      Option("logo", "FILE", help: "a PNG or JPEG, or empty for none"),
      Option("reply-to", "ADDRESS", help: "where answers to its mails go"),
      Option("due-soon", "HOURS", help: "how long before gear is due its borrower is reminded"),
      .room, .json,
    ],
    example: "gear stationery set --paper a4 --logo logo.png"
  ) { invocation in
    let request = try UpdateDocumentSettings(
      paper: invocation.choice("paper"), replyTo: invocation["reply-to"],
      dueSoonHours: invocation.number("due-soon", in: 1...720))
    let client = try await Session(invocation).client
    if let path = invocation["logo"] {
      _ = try await client.send(
        SetLogo(), attachments: path.isEmpty ? [] : [Files.read(path, limit: SetLogo.byteLimit)])
    }
    try show(await client.call(request), invocation)
  }

  private static func show(_ settings: DocumentSettings, _ invocation: Invocation) throws {
    try invocation.show(settings) {
      DetailList.render([
        "Paper": settings.paper.name, "Logo": settings.hasLogo ? "set" : "none",
        "Reply to": settings.replyTo,
        "Reminder": "\(counted(settings.dueSoonHours, "hour")) before gear is due",
        "Mails": settings.texts.map { $0.kind.name + ($0.enabled == false ? " (off)" : "") }
          .joined(separator: ", "),
      ])
    }
  }
}
