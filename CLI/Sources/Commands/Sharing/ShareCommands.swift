import Foundation
import GearbusServiceHost

extension Command {
  private static let until = Option("until", "TIME", help: "when the link stops working")

  static let share = Command(
    "share", ["ITEM", "[ITEM...]"],
    summary: "Share by link, e-mail, webhook or download, or with a crew mate",
    details: """
      An ITEM is agreement:BOOKING, booking:BOOKING, text:WORDS, file:PATH or drawing:PATH.
      --to is an address, a crew mate's name or a webhook's name.
      """,
    options: [
      Option("by", "CHANNEL", help: "link (the default), email, crew, webhook or download"),
      Option("to", "TARGET", help: "who gets it", repeats: true),
      Option("title", "TEXT", help: "the page's heading, or the mail's subject"),
      Option("message", "TEXT", help: "a few words to go with it"), until,
      Option("channels", help: "only list the channels that fit"), .room, .json,
    ],
    example: "gear share agreement:12 'text:See you Friday' --by email"
  ) { arguments in
    let channel: ShareChannel = try arguments.choice("by") ?? .link
    let session: Session = try await Session(arguments)
    var items: [ShareContent] = []
    for text in arguments.operands { items.append(try await content(text, session)) }
    var request = Share(
      content: items[0], extra: Array(items[1...]), channel: channel, to: arguments.options["to"],
      title: arguments["title"], message: arguments["message"],
      expiresAt: try await arguments.has("until")
        ? arguments.moment("until", in: session.room(arguments)) : nil)
    if arguments.has("channels") || (request.to != nil && channel != .email) {
      let offers = try await session.client.call(
        ListChannels(content: request.content, extra: request.extra)
      ).channels
      guard !arguments.has("channels") else {
        return try Terminal.show(offers, arguments) {
          Table.render(
            offers, .text("CHANNEL") { $0.channel.name },
            .text("TO") { $0.targets.map(\.name).joined(separator: ", ") })
        }
      }
      if let targets = offers.first(where: { $0.channel == channel })?.targets {
        request.to = try request.to?.map {
          try Session.pick("target", $0, from: targets) { [$0.name, $0.id] }.id
        }
      }
    }
    let response = try await session.client.send(request)
    let saved = try zip(response.reply.files, response.attachments).map { file, data in
      // A name that somebody else chose replaces nothing here.
      let name = URL(filePath: file.fileName).lastPathComponent.trimmingPrefix(".")
      let path =
        (0...).lazy.map { $0 == 0 ? String(name) : "\($0)-\(name)" }.first { !Files.exists($0) }
        ?? ""
      try Files.write(data, to: path)
      return "Saved \(path)."
    }
    try Terminal.show(response.reply, arguments) {
      let sent =
        response.reply.deliveries.isEmpty
        ? [] : ["\(counted(response.reply.deliveries.count, "message")) on the way."]
      return (response.reply.links.map(\.url) + sent + saved).joined(separator: "\n")
    }
  }

  static let calendar = Command(
    "calendar", summary: "Make a calendar feed of the room, a model or a person",
    details: "A member gets their own. `gear link revoke` ends it.",
    options: [
      Option("person", "PERSON", help: "one borrower's bookings"),
      Option("model", "MODEL", help: "one model's bookings"), until, .room, .json,
    ],
    example: "gear calendar --model 'Sony FX3'"
  ) { arguments in
    let session = try await Session(arguments)
    let request = try await CreateLink(
      kind: .calendar, person: arguments["person"].asyncMap(session.person)?.id,
      model: arguments["model"].asyncMap(session.model)?.id,
      expiresAt: arguments.moment("until", in: session.room(arguments)))
    let link = try await session.client.call(request)
    try Terminal.show(link, arguments) { link.url }
  }

  static let linkList = Command(
    "link list", summary: "List your links, and how often each was opened",
    options: [Option("all", help: "also others' links about your rooms"), .json],
    example: "gear link list"
  ) { arguments in
    try show(
      await Session(arguments).client.items(ListLinks(all: arguments.has("all"))).all(), arguments)
  }

  static let received = Command(
    "received", summary: "List what your crew has shared with you", options: [.json],
    example: "gear received"
  ) { arguments in
    try show(await Session(arguments).client.items(ListReceived()).all(), arguments)
  }

  static let linkRevoke = Command(
    "link revoke", ["LINK"], summary: "End a link", details: "LINK is its address or its id.",
    options: [.json], example: "gear link revoke lnk_01c2"
  ) { arguments in
    let client = try await Session(arguments).client
    let text = arguments.operands[0]
    let id =
      try await text.contains("/")
      ? client.items(ListLinks(all: true, limit: Limits.pageItems)).first { $0.url == text }?.id
      : nil
    let link = try await client.call(RevokeLink(id: id ?? ShareLink.ID(text)))
    try Terminal.show(link, arguments) {
      "\(link.title.quoted) no longer opens. It had \(counted(link.views, "view"))."
    }
  }

  private static func show(_ links: [ShareLink], _ arguments: Arguments) throws {
    try Terminal.show(links, arguments) {
      Table.render(
        links, empty: "No links.", .text("TITLE") { $0.title }, .text("BY") { $0.by },
        .number("VIEWS") { $0.views },
        .text("UNTIL") { $0.expiresAt?.day.description },
        .text("LINK") { $0.revokedAt == nil ? $0.url : "revoked" })
    }
  }

  private static func content(_ text: String, _ session: Session) async throws -> ShareContent {
    let kind = ShareContent.Kind(name: String(text.prefix { $0 != ":" }))
    let rest = String(text.drop { $0 != ":" }.dropFirst())
    switch kind {
    case .text: return ShareContent(kind: kind, text: rest)
    case .booking, .agreement:
      return ShareContent(kind: kind, booking: try await session.booking(rest).id)
    case .drawing:
      return ShareContent(
        kind: kind,
        strokes: try Drawings.signature(Arguments(options: ["signature": [rest]]))?.strokes)
    case .file:
      let types = [
        "pdf": "application/pdf", "png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg",
        "txt": "text/plain; charset=utf-8", "csv": "text/csv",
      ]
      let file = URL(filePath: rest)
      defer { ProgressBar.clear() }
      let stored = try await session.client.upload(
        file, to: "sharing",
        contentType: types[file.pathExtension.lowercased()] ?? "application/octet-stream"
      ) {
        ProgressBar.show("Uploading", done: Int($0.completedBytes), of: Int($0.totalBytes))
      }
      return ShareContent(kind: kind, file: stored.id)
    default:
      throw UsageError(
        "\(text.quoted) must start with agreement:, booking:, text:, file: or drawing:.")
    }
  }
}
