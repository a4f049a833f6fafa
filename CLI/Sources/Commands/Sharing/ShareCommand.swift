import Foundation
import GearbusServiceHost

extension Command {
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
      Option("message", "TEXT", help: "a few words to go with it"), .linkExpiry,
      Option("channels", help: "only list the channels that fit"), .room, .json,
    ],
    example: "gear share agreement:12 'text:See you Friday' --by email"
  ) { invocation in
    let channel: ShareChannel = try invocation.choice("by") ?? .link
    let session: Session = try await Session(invocation)
    var items: [ShareContent] = []
    for text in invocation.operands {
      items.append(try await content(text, session, invocation.terminal))
    }
    var request = Share(
      content: items[0], extra: Array(items[1...]), channel: channel, to: invocation.options["to"],
      title: invocation["title"], message: invocation["message"],
      expiresAt: try await invocation.has("until")
        ? invocation.moment("until", in: session.room(invocation)) : nil)
    if invocation.has("channels") || (request.to != nil && channel != .email) {
      let offers = try await session.client.call(
        ListChannels(content: request.content, extra: request.extra)
      ).channels
      guard !invocation.has("channels") else {
        return try invocation.show(offers) {
          Table.render(
            offers, .text("CHANNEL") { $0.channel.name },
            .text("TO") { $0.targets.map(\.name).joined(separator: ", ") })
        }
      }
      if let targets = offers.first(where: { $0.channel == channel })?.targets {
        request.to = try request.to?.map {
          try NameMatch.pick("target", $0, from: targets) { [$0.name, $0.id] }.id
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
    try invocation.show(response.reply) {
      let sent =
        response.reply.deliveries.isEmpty
        ? [] : ["\(counted(response.reply.deliveries.count, "message")) on the way."]
      return (response.reply.links.map(\.url) + sent + saved).joined(separator: "\n")
    }
  }

  private static func content(_ text: String, _ session: Session, _ terminal: Terminal) async throws
    -> ShareContent
  {
    let kind = ShareContent.Kind(name: String(text.prefix { $0 != ":" }))
    let rest = String(text.drop { $0 != ":" }.dropFirst())
    switch kind {
    case .text: return ShareContent(kind: kind, text: rest)
    case .booking, .agreement:
      return ShareContent(kind: kind, booking: try await session.booking(rest).id)
    case .drawing:
      let drawings = try Drawings.read(rest, line: nil, isSingle: true, with: terminal)
      return ShareContent(kind: kind, strokes: try drawings[0].strokes())
    case .file:
      let types = [
        "pdf": "application/pdf", "png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg",
        "txt": "text/plain; charset=utf-8", "csv": "text/csv",
      ]
      let file = URL(filePath: rest)
      let progress = ProgressBar(terminal)
      defer { progress.clear() }
      let stored = try await session.client.upload(
        file, to: "sharing",
        contentType: types[file.pathExtension.lowercased()] ?? "application/octet-stream",
        progress: progress.showUpload)
      return ShareContent(kind: kind, file: stored.id)
    default:
      throw UsageError(
        "\(text.quoted) must start with agreement:, booking:, text:, file: or drawing:.")
    }
  }
}
