import GearbusServiceHost

enum Help {
  static func overview(of sections: [(title: String, commands: [Command])], group: String?)
    -> String
  {
    let width = (sections.flatMap(\.commands).map(\.name.count).max() ?? 0) + 2
    let lists = sections.compactMap { section -> String? in
      let commands = section.commands.filter { command in
        group.map { command.name.hasPrefix($0 + " ") } ?? true
      }
      guard !commands.isEmpty else { return nil }
      return
        ([section.title + ":"] + commands.map { "  " + $0.name.padded(toWidth: width) + $0.summary })
        .joined(separator: "\n")
    }
    let statuses =
      Status.allCases.map { (ExitStatus.of($0), $0.rawValue) } + [(ExitStatus.usage, "usage")]
    let codes = statuses.sorted(by: <).map { "\($0) \($1)" }
    return """
      gear runs a Gearbus equipment room.

      Usage: gear COMMAND [ARGUMENT...]     `gear COMMAND --help` explains one.

      \(lists.joined(separator: "\n\n"))

      Example:
        gear book "Sample Student" "2x Cinema camera" --from 2031-03-08T10:00 --to +3d

      Environment:
        GEAR_CONFIG      the room's client.json (default: the one that plain `gear up` writes)
        GEAR_TOKEN       a token to use in place of the saved sign-in

      Exit status:
        \(codes.prefix(7).joined(separator: ", ")),
        \(codes.dropFirst(7).joined(separator: ", "))
      """
  }

  static func page(of command: Command) -> String {
    let usage =
      (["gear", command.name] + command.operands + (command.options.isEmpty ? [] : ["[OPTION...]"]))
      .joined(separator: " ")
    let flags = command.options.map { "--" + $0.name + ($0.value.map { " " + $0 } ?? "") }
    let width = (flags.map(\.count).max() ?? 0) + 2
    let options = zip(flags, command.options).map {
      "  " + $0.padded(toWidth: width) + $1.help + ($1.repeats ? " (repeatable)" : "")
    }
    let parts = [
      command.summary + ".", "Usage: " + usage, command.details,
      options.isEmpty ? "" : (["Options:"] + options).joined(separator: "\n"),
      "Example:\n  " + command.example,
    ]
    return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }
}
