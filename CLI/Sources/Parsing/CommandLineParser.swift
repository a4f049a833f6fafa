import GearbusServiceHost

/// Finds the command that a line names, and checks the rest of the line against it.
struct CommandLineParser {
  struct Arguments {
    var operands: [String] = []
    /// The values of each option that was given. A switch has none.
    var options: [String: [String]] = [:]
  }

  enum Outcome {
    case version
    /// The list of all commands, or of those that start with one word.
    case overview(group: String?)
    case help(Command)
    case run(Command, Arguments)
  }

  let commands: [Command]

  func parse(_ line: [String]) throws -> Outcome {
    // A switch may also stand before the command.
    let leading = line.prefix { $0 == "--json" }
    var words = Array(line.dropFirst(leading.count))
    var wantsHelp = words.prefix { $0 != "--" }.contains { $0 == "--help" || $0 == "-h" }
    if words.first == "help" {
      wantsHelp = true
      words = Array(words.dropFirst())
    }
    guard let first = words.first, first != "--help", first != "-h" else {
      return .overview(group: nil)
    }
    if first == "--version" { return .version }

    let pair = words.prefix(2).joined(separator: " ")
    if let command = commands.first(where: { $0.name == first || $0.name == pair }) {
      let rest = leading + words.dropFirst(command.name == first ? 1 : 2)
      return wantsHelp ? .help(command) : .run(command, try arguments(rest, of: command))
    }
    let group = commands.map(\.name).filter { $0.hasPrefix(first + " ") }
    guard group.isEmpty else {
      if wantsHelp { return .overview(group: first) }
      throw UsageError(
        (words.count > 1
          ? "There is no command \(pair.quoted).\(Spelling.hint(for: pair, among: group)) " : "")
          + "The \(first) commands are: \(group.joined(separator: ", ")).")
    }
    throw UsageError(
      "There is no command \(first.quoted).\(suggestion(for: words)) See `gear --help`.")
  }

  private func suggestion(for words: [String]) -> String {
    let names = commands.map(\.name)
    let starts = names.map { String($0.prefix { $0 != " " }) }
    let listing = names.first {
      $0 == (words[0] == "people" ? "person" : words[0].dropLast()) + " list"
    }
    let nearest =
      listing ?? Spelling.nearest(to: words.prefix(2).joined(separator: " "), among: names)
      ?? Spelling.nearest(to: words[0], among: starts)
    return nearest.map { " Did you mean \($0)?" } ?? ""
  }

  private func arguments(_ words: ArraySlice<String>, of command: Command) throws -> Arguments {
    var arguments = Arguments()
    var rest = words
    let seeHelp = " See `gear \(command.name) --help`."
    while let word = rest.popFirst() {
      if word == "--" {
        arguments.operands += rest
        break
      }
      guard word.hasPrefix("-"), word != "-" else {
        arguments.operands.append(word)
        continue
      }
      let flag = String(word.prefix { $0 != "=" })
      let inline = flag == word ? nil : String(word.dropFirst(flag.count + 1))
      guard let option = command.options.first(where: { "--" + $0.name == flag }) else {
        let hint =
          flag == "--password"
          ? " A password is read from the prompt or from standard input, never from an argument."
          : Spelling.hint(for: flag, among: command.options.map { "--" + $0.name })
        throw UsageError("`gear \(command.name)` has no option \(flag).\(hint)\(seeHelp)")
      }
      guard option.repeats || arguments.options[option.name] == nil else {
        throw UsageError("\(flag) is given twice.")
      }
      guard let name = option.value else {
        guard inline == nil else { throw UsageError("\(flag) takes no value.") }
        arguments.options[option.name] = []
        continue
      }
      guard let value = inline ?? (rest.first?.hasPrefix("--") == false ? rest.popFirst() : nil)
      else {
        throw UsageError("\(flag) needs a value: \(flag) \(name).")
      }
      arguments.options[option.name, default: []].append(value)
    }
    let required = command.operands.filter { !$0.hasPrefix("[") }
    if let missing = required.dropFirst(arguments.operands.count).first {
      throw UsageError("`gear \(command.name)` needs \(missing).\(seeHelp)")
    }
    guard
      arguments.operands.count <= command.operands.count
        || command.operands.last?.contains("...") == true
    else {
      // The extra word is not shown, since it could be a password.
      throw UsageError(
        "`gear \(command.name)` takes at most \(counted(command.operands.count, "argument")). Put one that has spaces in quotes.\(seeHelp)"
      )
    }
    return arguments
  }
}
