import GearbusServiceHost

/// The loan that `gear scan out` puts together. The room is asked about it after each scan, so that
/// its total and its problems are known before anybody signs.
struct LoanScan {
  /// What has been taken so far.
  private struct Draft {
    var units: [GearUnit] = []
    var substitutes: [Substitute] = []
    /// The tags that go out as well as what was booked.
    var extras: [String] = []
  }

  /// A scan that waits for the worker to say "instead" or "also" of one of its tags.
  private struct Question {
    var draft: Draft
    var tag: String
    var models: [GearModel.ID]
  }

  private let invocation: Invocation
  private let booking: Booking?
  private var person: Person?
  /// A reason that was typed between scans, and the rule of each problem that it was given for.
  private var typed: (reason: String, rules: [String])?
  /// After each scan, so that `undo` takes its answers back too.
  private var drafts = [Draft()]
  private var question: Question?
  private var problems: [CheckOutPreview.Problem] = []

  private var draft: Draft { drafts[drafts.count - 1] }
  var isEmpty: Bool { draft.units.isEmpty }

  /// Refuses now what would fail after a hundred scans. The signature itself may be drawn in the meantime.
  init(for booking: Booking?, _ session: Session, _ invocation: Invocation) async throws {
    self.booking = booking
    self.invocation = invocation
    _ = try await session.dueTime(invocation)
    if try await session.room(invocation).signatures, !invocation.has("typed-name"),
      !invocation.has("witnessed")
    {
      _ = try invocation.require("signature")
    }
    if let booking, booking.status != .confirmed, booking.status != .out, !invocation.has("at") {
      throw ServiceError(
        .conflict, "Booking \(booking.number) cannot be checked out: it is \(booking.status).")
    }
  }

  /// Whether a line answers the question that the last scan raised.
  func isAnswer(_ line: String) -> Bool {
    question != nil && (line == "also" || line.split(separator: " ").first == "instead")
  }

  mutating func answer(_ line: String, _ session: Session) async throws -> String {
    guard var asked = question, let booking else { return "" }
    let name = line.dropFirst("instead".count).trimmingPrefix(" ")
    if line == "also" {
      asked.draft.extras.append(asked.tag)
    } else if name.isEmpty, asked.models.count != 1 {
      throw ServiceError(
        .invalid,
        asked.models.isEmpty
          ? "All that is booked has been scanned." : "Say instead of which model.")
    } else {
      let model =
        try name.isEmpty ? asked.models[0] : booking.model(named: String(name), among: asked.models)
      asked.draft.substitutes.append(Substitute(tag: asked.tag, insteadOf: model))
    }
    return try await take(asked.draft, session)
  }

  mutating func scan(_ unit: GearUnit, _ session: Session) async throws -> String {
    question = nil
    let problem: String? =
      if draft.units.contains(where: { $0.id == unit.id }) {
        "It has been scanned already."
      } else if unit.booking != nil {
        "It is already out."
      } else if !unit.condition.isLendable {
        "It is \(unit.condition)."
      } else { invocation.has("at") ? nil : unit.repairInWords.map { "It is \($0)." } }
    if let problem { throw ServiceError(.conflict, problem) }
    var next = draft
    next.units.append(unit)
    // If every place of its model is taken, what another unit stood in for has turned up after all.
    let standIns = next.substitutes.filter { $0.insteadOf == unit.model }
    let places = (booking?.lines ?? []).filter { $0.model == unit.model }.flatMap(\.pieces)
      .reduce(0) { $0 + ($1.stage.isWaiting ? $1.quantity : 0) }
    guard let last = standIns.last,
      standIns.count + next.units.count(where: { $0.model == unit.model }) > places
    else { return try await take(next, session) }
    next.extras.append(last.tag)
    next.substitutes.removeAll { $0 == last }
    return try await take(next, session) + "\n\(last.tag) now goes as well, and is charged."
  }

  mutating func scan(_ card: Person, _ session: Session) async throws -> String {
    guard booking == nil else {
      throw ServiceError(.invalid, "That is a person's card, not a tag.")
    }
    if let archived = card.archivedInWords { throw ServiceError(.conflict, archived) }
    question = nil
    person = card
    problems = []
    // Offline there is no balance to ask for, and the preview still says if it is too high.
    let balance = try? await session.client.call(GetBalance(person: card.id))
    return try await report(
      ["for \(card.name)"] + card.remarks + (balance?.remarks ?? []), preview(of: draft, session))
  }

  mutating func setOverride(_ reason: String, _ session: Session) async throws -> String {
    // The room says whether this caller may give one.
    _ = try await preview(of: draft, session, override: reason)
    let preview = try await preview(of: draft, session)
    typed = (
      [typed?.reason, reason].compactMap(\.self).joined(separator: "; "),
      preview?.problems.compactMap(\.rule) ?? []
    )
    return report(["override: \(reason)"], preview)
  }

  mutating func undo(_ session: Session) async throws -> String {
    guard let unit = draft.units.last else {
      throw ServiceError(.conflict, "There is no scan to undo.")
    }
    question = nil
    drafts.removeLast()
    return try await report(["undone \(unit.tag)"], preview(of: draft, session))
  }

  /// Why it would be refused if it ended now.
  var obstacle: String? {
    guard !isEmpty else { return nil }
    return booking == nil && person == nil
      ? "No borrower's card was scanned." : problems.first?.text
  }

  func handOver(_ session: Session) async throws -> Booking {
    do {
      // A reason for one problem does not cover the next.
      if typed != nil, let open = problems.first { throw ServiceError(.conflict, open.text) }
      let signature = try invocation.signature()
      if var request = try await checkOut(of: draft, session) {
        request.signature = signature
        request.override = request.override ?? typed?.reason
        request.add = request.add == true || !draft.extras.isEmpty
        return try await session.client.call(request)
      }
      guard var request = try await walkUp(of: draft, session) else {
        throw ServiceError(.invalid, "No borrower's card was scanned.")
      }
      request.signature = signature
      request.override = request.override ?? typed?.reason
      return try await session.client.call(request)
    } catch var error as ServiceError {
      let answers =
        draft.substitutes.map { "--instead \("\($0.tag)=\($0.insteadOf)".quoted)" }
        + (draft.extras.isEmpty ? [] : ["--add"])
      error.message +=
        "\nNothing was handed over. The scanned tags, for `gear checkout` or `gear lend`:\n"
        + (draft.units.map(\.tag) + answers).joined(separator: " ")
      throw error
    }
  }

  private mutating func take(_ next: Draft, _ session: Session) async throws -> String {
    question = nil
    let preview = try await preview(of: next, session)
    let unit = next.units[next.units.count - 1]
    let found = (preview?.problems ?? []).filter { !problems.contains($0) }
    if let refusal = found.first(where: { $0.rule == nil && $0.tag != nil && $0.unbooked != true })
    {
      throw ServiceError(.conflict, refusal.message)
    }
    if found.count(where: { $0.unbooked == true }) > next.extras.count,
      let extra = found.last(where: { $0.unbooked == true && !next.extras.contains($0.tag ?? "") }),
      let tag = extra.tag
    {
      let models = preview?.unscanned ?? []
      question = Question(draft: next, tag: tag, models: models)
      let names = models.compactMap { model in booking?.lines.first { $0.model == model }?.name }
      let instead =
        names.count == 1
        ? "`instead` to lend it in place of \(names[0]), or "
        : "`instead MODEL` to lend it in place of \(names.joined(separator: " or ")), or "
      let problem =
        tag == unit.tag
        ? "The booking has no\(booking?.lines.contains { $0.model == unit.model } == true ? " more" : "") \(unit.modelName)."
        : extra.message
      throw ServiceError(
        .conflict, "\(problem) Type \(names.isEmpty ? "" : instead)`also` to lend it as well.")
    }
    drafts.append(next)
    return report(
      ["out \(unit.tag)  \(unit.modelName)"] + [unit.conditionNote].compactMap(\.self), preview)
  }

  /// A line, with the total for somebody who is looking, and one for each problem that has not been told yet.
  private mutating func report(_ words: [String], _ preview: CheckOutPreview?) -> String {
    let told = problems
    var covered = typed?.rules ?? []
    problems = (preview?.problems ?? []).filter { problem in
      problem.unbooked != true
        && covered.firstIndex { $0 == problem.rule }.map { covered.remove(at: $0) } == nil
    }
    let total = preview?.quote.flatMap {
      $0.total > 0 && invocation.terminal.isInteractive
        ? "total \($0.currency.format($0.total))" : nil
    }
    let news = problems.filter { !told.contains($0) }.map {
      "PROBLEM: \($0.message)" + ($0.rule == nil ? "" : " Staff can type `override REASON`.")
    }
    return ([(words + [total].compactMap(\.self)).joined(separator: " · ")] + news).joined(
      separator: "\n")
  }

  /// Nil until a walk-up loan has its borrower.
  private func preview(of draft: Draft, _ session: Session, override: String? = nil) async throws
    -> CheckOutPreview?
  {
    let booked = try await checkOut(of: draft, session).map(PreviewCheckOut.init(fieldsOf:))
    let walkUp = try await walkUp(of: draft, session).map(PreviewCheckOut.init(fieldsOf:))
    guard var request = booked ?? walkUp else { return nil }
    request.override = override ?? request.override
    return try await session.client.call(request)
  }

  private func checkOut(of draft: Draft, _ session: Session) async throws -> CheckOut? {
    guard let booking else { return nil }
    return CheckOut(
      id: booking.id, tags: draft.units.map(\.tag), add: invocation.has("add"),
      substitutes: draft.substitutes,
      at: try await session.earlierTime(invocation), override: invocation["override"])
  }

  private func walkUp(of draft: Draft, _ session: Session) async throws -> WalkUp? {
    guard let person else { return nil }
    return try await WalkUp(
      person: person.id, to: session.dueTime(invocation), tags: draft.units.map(\.tag),
      at: session.earlierTime(invocation),
      override: invocation["override"])
  }
}
