import GearbusServiceHost

extension Command {
  static let groupList = Command(
    "group list", summary: "List categories, renter types and price classes",
    options: [.room, .json], example: "gear group list"
  ) { invocation in
    let groups = try await Session(invocation).client.items(ListGroups(limit: Limits.pageItems))
      .all()
    try invocation.show(groups) {
      Table.render(
        groups.sorted { $0.kind.name < $1.kind.name }, .text("KIND") { $0.kind.name },
        .text("NAME") { $0.name })
    }
  }

  static let groupAdd = onGroup(
    "add", summary: "Add a category, renter type or price class", example: "price-class Alumni"
  ) { kind, names, session in
    try await session.client.call(CreateGroup(kind: kind, name: names[0]))
  }

  static let groupRename = onGroup(
    "rename", ["NEW-NAME"], summary: "Rename one, wherever it is used",
    example: "renter-type public visitor"
  ) { kind, names, session in
    try await session.client.call(UpdateGroup(id: session.group(kind, names[0]).id, name: names[1]))
  }

  static let groupDelete = onGroup(
    "delete", summary: "Delete one that nothing is in", example: "renter-type youth"
  ) { kind, names, session in
    try await session.client.call(DeleteGroup(id: session.group(kind, names[0]).id))
  }

  private static func onGroup(
    _ verb: String, _ more: [String] = [], summary: String, example: String,
    _ act: @escaping @Sendable (RoomGroup.Kind, [String], Session) async throws -> Void
  ) -> Command {
    let kinds = "KIND is category, renter-type or price-class."
    return Command(
      "group \(verb)", ["KIND", "NAME"] + more, summary: summary, details: kinds, options: [.room],
      example: "gear group \(verb) \(example)"
    ) { invocation in
      guard let kind = RoomGroup.Kind.known.first(where: { $0.name == invocation.operands[0] })
      else { throw UsageError(kinds) }
      try await act(kind, Array(invocation.operands.dropFirst()), Session(invocation))
      try invocation.terminal.print("Done.")
    }
  }
}
