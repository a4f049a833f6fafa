import GearbusServiceHost

extension Command {
  static let documentSettingsShow = Command(
    "stationery show", summary: "Show how the room's documents and mails look",
    options: [.room, .json], example: "gear stationery show"
  ) { invocation in
    try show(await Session(invocation).client.call(GetDocumentSettings()), invocation)
  }

  static let documentSettingsSet = Command(
    "stationery set", summary: "Set the room's paper, logo, reminders and notices for staff",
    options: [
      Option("paper", "a4|letter", help: "for documents"),
      Option("logo", "FILE", help: "a PNG or JPEG, or empty for none"),
      Option("reply-to", "ADDRESS", help: "where answers to its mails go"),
      Option("due-soon", "HOURS", help: "how long before gear is due its borrower is reminded"),
      Option(
        "training-reminder", "DAYS",
        help: "how long before a training lapses its holder is reminded"),
      Option(
        "staff-address", "ADDRESS",
        help: "all who are told of requests, risks and problems; none for nobody",
        repeats: true),
      Option("staff-notices", "off|at-once|daily", help: "when they are told"),
      Option("digest-hour", "HOUR", help: "of the daily mail, from 0 to 23 on the room's clock"),
      .room, .json,
    ],
    example: "gear stationery set --paper a4 --logo logo.png"
  ) { invocation in
    let request = try UpdateDocumentSettings(
      paper: invocation.choice("paper"), replyTo: invocation["reply-to"],
      dueSoonHours: invocation.number("due-soon", in: 1...720),
      staffAddresses: invocation.list("staff-address"),
      staffNotices: invocation.choice("staff-notices"),
      digestHour: invocation.number("digest-hour", in: 0...23),
      trainingReminderDays: invocation.number("training-reminder", in: 1...365))
    let client = try await Session(invocation).client
    if let path = invocation["logo"] {
      _ = try await client.send(
        SetLogo(), attachments: path.isEmpty ? [] : [Files.read(path, limit: SetLogo.byteLimit)])
    }
    try show(await client.call(request), invocation)
  }

  private static func staffNotices(of settings: DocumentSettings) -> String {
    guard settings.staffNotices != .off else { return "off" }
    guard let addresses = settings.staffAddresses?.joined(separator: ", ").nonEmpty else {
      return "none, until --staff-address is set"
    }
    let when =
      settings.staffNotices == .daily ? "daily at \(settings.digestHour ?? 0):00" : "at once"
    return "\(when), to \(addresses)"
  }

  private static func show(_ settings: DocumentSettings, _ invocation: Invocation) throws {
    try invocation.show(settings) {
      DetailList.render([
        "Paper": settings.paper.name, "Logo": settings.hasLogo ? "set" : "none",
        "Reply to": settings.replyTo,
        "Reminder": "\(counted(settings.dueSoonHours, "hour")) before gear is due",
        "Training": settings.trainingReminderDays.map {
          "a reminder \(counted($0, "day")) before it lapses"
        },
        "Staff notices": staffNotices(of: settings),
        "Mails": settings.texts.map { $0.kind.name + ($0.enabled == false ? " (off)" : "") }
          .joined(separator: ", "),
      ])
    }
  }
}
