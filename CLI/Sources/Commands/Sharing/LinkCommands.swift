import GearbusServiceHost

extension Option {
  static let linkExpiry = Option("until", "TIME", help: "when the link stops working")
}

extension Command {
  static let calendar = Command(
    "calendar", summary: "Make a calendar feed of the room, a model or a person",
    details: "A member gets their own. `gear link revoke` ends it.",
    options: [
      Option("person", "PERSON", help: "one borrower's bookings"),
      Option("model", "MODEL", help: "one model's bookings"), .linkExpiry, .room, .json,
    ],
    example: "gear calendar --model 'Sony FX3'"
  ) { invocation in
    let session = try await Session(invocation)
    let request = try await CreateLink(
      kind: .calendar, person: invocation["person"].asyncMap(session.person)?.id,
      model: invocation["model"].asyncMap(session.model)?.id,
      expiresAt: invocation.moment("until", in: session.room(invocation)))
    let link = try await session.client.call(request)
    try invocation.show(link) { link.url }
  }

  static let linkList = Command(
    "link list", summary: "List your links, and how often each was opened",
    options: [Option("all", help: "also others' links about your rooms"), .json],
    example: "gear link list"
  ) { invocation in
    try show(
      await Session(invocation).client.items(ListLinks(all: invocation.has("all"))).all(),
      invocation)
  }

  static let received = Command(
    "received", summary: "List what your crew has shared with you", options: [.json],
    example: "gear received"
  ) { invocation in
    try show(await Session(invocation).client.items(ListReceived()).all(), invocation)
  }

  static let linkRevoke = Command(
    "link revoke", ["LINK"], summary: "End a link", details: "LINK is its address or its id.",
    options: [.json], example: "gear link revoke lnk_01c2"
  ) { invocation in
    let client = try await Session(invocation).client
    let text = invocation.operands[0]
    let id =
      try await text.contains("/")
      ? client.items(ListLinks(all: true, limit: Limits.pageItems)).first { $0.url == text }?.id
      : nil
    let link = try await client.call(RevokeLink(id: id ?? ShareLink.ID(text)))
    try invocation.show(link) {
      "\(link.title.quoted) no longer opens. It had \(counted(link.views, "view"))."
    }
  }

  private static func show(_ links: [ShareLink], _ invocation: Invocation) throws {
    try invocation.show(links) {
      Table.render(
        links, empty: "No links.", .text("TITLE") { $0.title }, .text("BY") { $0.by },
        .number("VIEWS") { $0.views },
        .text("UNTIL") { $0.expiresAt?.day.description },
        .text("LINK") { $0.revokedAt == nil ? $0.url : "revoked" })
    }
  }
}
