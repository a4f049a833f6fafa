import GearbusServiceHost

extension Command {
  static let completions = Command(
    "completions", ["bash|zsh|fish"], summary: "Print a shell's completions for commands and flags",
    example: "gear completions bash"
  ) { invocation in
    let names = Gear.commands.map { $0.name.split(separator: " ").map(String.init) }
    // What can follow each start of a command line: further words, or a command's flags.
    var next = Dictionary(grouping: names.filter { $0.count > 1 }) { $0[0] }.mapValues {
      $0.map { $0[1] }
    }
    next[""] = Set(names.map { $0[0] }).sorted()
    for command in Gear.commands {
      next[command.name, default: []] += command.options.map { "--\($0.name)" } + ["--help"]
    }
    let rows = next.sorted { $0.key < $1.key }.map { (start: $0, words: $1.joined(separator: " ")) }
    let function = """
      _gear_next() {
        case $1 in
      \(rows.map { "    '\($0.start)') echo '\($0.words)' ;;" }.joined(separator: "\n"))
          *' '*) _gear_next "${1% *}" ;;
        esac
      }
      """
    switch invocation.operands[0] {
    case "bash":
      try invocation.terminal.print(
        """
        \(function)
        _gear() {
          local before=("${COMP_WORDS[@]:1:COMP_CWORD-1}") word=${COMP_WORDS[COMP_CWORD]} next
          next=$(_gear_next "${before[*]}")
          [[ $next == -* && $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$next" -- "$word")
        }
        complete -o default -F _gear gear
        """)
    case "zsh":
      try invocation.terminal.print(
        """
        #compdef gear
        \(function)
        local next=$(_gear_next "${words[2,CURRENT-1]}")
        if [[ $next == -* && $PREFIX != -* ]]; then _files; else compadd -- ${=next}; fi
        """)
    case "fish":
      let lines = rows.map { start, words in
        let typed = "(string join ' ' -- (commandline -opc)[2..])"
        let pattern = words.hasPrefix("-") ? "^\(start)( |\\$)" : "^\(start)\\$"
        let condition =
          start.isEmpty ? "__fish_use_subcommand" : "string match -qr -- '\(pattern)' \(typed)"
        return
          "complete -c gear \(words.hasPrefix("-") ? "" : "-f ")-n \"\(condition)\" -a '\(words)'"
      }
      try invocation.terminal.print(lines.joined(separator: "\n"))
    default: throw UsageError("Name the shell: bash, zsh or fish.")
    }
  }
}
