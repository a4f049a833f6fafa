import GearbusServiceHost

extension Command {
  static let scan = Command(
    "scan", ["in|shelve|prep|out", "[BOOKING]"],
    summary: "Read tag after tag from a scanner or the keyboard",
    details: """
      Each line is one tag, and gets one line of answer; a refusal rings the bell and goes on. `undo`
      takes back the last scan, and `done` or Ctrl-D ends. With in, shelve and prep, each scan counts at
      once. With out, the units are handed over at the end, against one signature. Without a BOOKING
      that is a walk-up loan: give --to, and scan the borrower's card too. A problem is told at the scan,
      and at a terminal the total too. For gear that is not booked, answer `instead` or `also`. Staff can type
      `override REASON`.
      """,
    options: [
      Option("to", "TIME", help: "when a walk-up loan is due"),
      Option("add", help: "add what is not on the booking, if it fits"),
    ] + Option.signing + [.at, .override, .offline, .room],
    example: "gear scan out 12 --signature signature.json"
  ) { invocation in
    guard let mode = ScanSession.Mode(rawValue: invocation.operands[0]) else {
      throw UsageError("Say what the scans are for: in, shelve, prep or out.")
    }
    let number = invocation.operands.dropFirst().first
    guard mode != .prep || number != nil else { throw UsageError("Give the BOOKING to prep.") }
    guard mode != .out || number != nil || invocation.has("to") else {
      throw UsageError("Give a BOOKING, or --to for a walk-up loan.")
    }
    guard mode == .in || mode == .out || !invocation.has("at") else {
      throw UsageError("--at is for in and out.")
    }
    guard invocation["signature"] != "-" else {
      throw UsageError("Standard input has the tags, so --signature has to be a file.")
    }
    var scanner = try await ScanSession(mode: mode, booking: number, invocation: invocation)
    if invocation.terminal.isInteractive {
      try invocation.terminal.print("Scan. `undo` takes one back, and `done` ends.")
    }
    var refusals: [ServiceError] = []
    var wasWarned = false
    while let code = invocation.terminal.readLine()?.trimmed {
      if code == "done" {
        // Somebody at the keyboard can still mend it, and keep their scans.
        guard invocation.terminal.isInteractive, !wasWarned, let obstacle = scanner.loan?.obstacle
        else { break }
        wasWarned = true
        try invocation.terminal.print("NOT DONE: \(obstacle) Mend that, or type `done` again.")
        continue
      }
      guard !code.isEmpty else { continue }
      wasWarned = false
      // A scan that raised a question counts as refused until that is answered.
      if scanner.loan?.isAnswer(code) == true { _ = refusals.popLast() }
      do {
        try invocation.terminal.print(await scanner.scan(code))
      } catch let error as ServiceError {
        refusals.append(error)
        if invocation.terminal.isInteractive { try invocation.terminal.write([7]) }
        let field = error.details["field"]?.string.map { "`\($0)` " } ?? ""
        try invocation.terminal.print("REFUSED \(code): \(error.message.trimmingPrefix(field))")
      }
    }
    try invocation.terminal.print(await scanner.finish())
    if let firstRefusal = refusals.first {
      throw ServiceError(
        firstRefusal.status, "Not every scan was taken. See the lines that say REFUSED.")
    }
  }
}
