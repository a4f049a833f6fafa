import GearbusServiceHost

extension Command {
  private static let ruleHelp =
    "RULE is its id, or its gear and whom it is for, as `gear rule list` shows them."
  private static let limitOptions = [
    Option("most-at-once", "N", help: "the most pieces that one person may have at one time"),
    Option("longest-loan-hours", "N", help: "bookings that follow one another count as one loan"),
    Option("notice-minutes", "N", help: "how long before its start a booking must be made"),
    Option("hours-per-week", "N", help: "for one person, from Monday to Sunday"),
    Option("most-extensions", "N", help: "how often a loan that is out may be made longer"),
    Option("approval", "automatic|instructor|staff", help: "who confirms a member's booking"),
    Option("training", "NAME", help: "a training that has to last the whole loan"),
    Option("kept", "N", help: "how many of the model are kept for the class"),
    Option("kept-until", "TIME", help: "when what the class has not booked is released"), .room,
    .json,
  ]

  static let ruleAdd = Command(
    "rule add", ["[MODEL]"], summary: "Limit the borrowing of a model or category",
    details: "It is for everybody, unless it names a renter type or a class. It cancels nothing.",
    options: [
      Option("category", "NAME", help: "in place of MODEL; its models count together"),
      Option("renter-type", "NAME", help: "only for these people"),
      Option("class", "CLASS", help: "only for this class, during its term"),
    ] + limitOptions,
    example: "gear rule add \"Cinema camera\" --most-at-once 1 --longest-loan-hours 72"
  ) { invocation in
    guard invocation.operands.isEmpty == invocation.has("category") else {
      throw UsageError("Give either a MODEL or --category.")
    }
    try invocation.allowOne(of: "renter-type", "class")
    let session = try await Session(invocation)
    var request = try await CreateRule(fieldsOf: limits(invocation, session))
    if let name = invocation.operands.first { request.model = try await session.model(name).id }
    request.category = invocation["category"]
    request.renterType = invocation["renter-type"]
    request.forClass = try await session.classID(invocation["class"])
    let rule = try await session.client.call(request)
    var note = ""
    if let name = rule.training,
      try await session.client.call(ListTrainingRecords(training: name, limit: 1)).items.isEmpty
    {
      note =
        "\nNobody has the training \(name.quoted) yet, so nobody whom this rule binds can book."
    }
    try invocation.show(rule) { LoanRule.table([rule]) + note }
  }

  static let ruleSet = Command(
    "rule set", ["RULE"], summary: "Change a rule's limits",
    details: "\(ruleHelp)\nThe word `none` removes a limit, and an empty text the training.",
    options: limitOptions, example: "gear rule set \"Cinema camera\" --most-at-once 2"
  ) { invocation in
    let session = try await Session(invocation)
    var request = try await limits(invocation, session)
    request.id = try await rule(invocation.operands[0], session).id
    let rule = try await session.client.call(request)
    try invocation.show(rule) { LoanRule.table([rule]) }
  }

  static let ruleList = Command(
    "rule list", ["[MODEL]"], summary: "List the rules for models and categories",
    details:
      "A model's rules include its category's and its parts'. A member sees those that bind them.",
    options: [Option("person", "PERSON", help: "only the limits that bind them"), .room, .json],
    example: "gear rule list --person S1001"
  ) { invocation in
    let session = try await Session(invocation)
    var request = try await ListRules(person: session.personID(invocation), limit: Limits.pageItems)
    if let name = invocation.operands.first { request.model = try await session.model(name).id }
    let rules = try await session.client.items(request).all()
    try invocation.show(rules) { LoanRule.table(rules) }
  }

  static let ruleDelete = Command(
    "rule delete", ["RULE"], summary: "Delete a rule", details: ruleHelp, options: [.room],
    example: "gear rule delete \"Cinema camera (faculty)\""
  ) { invocation in
    let session = try await Session(invocation)
    let rule = try await rule(invocation.operands[0], session)
    try NameMatch.requireWhole(invocation.operands[0], among: [rule.title, rule.id.description])
    try await session.client.call(DeleteRule(id: rule.id))
    try invocation.terminal.print("Deleted the rule for \(rule.title): \(rule.limitsText).")
  }

  private static func rule(_ text: String, _ session: Session) async throws -> LoanRule {
    try await NameMatch.pick(
      "rule", text, from: session.client.items(ListRules(limit: Limits.pageItems)).all()
    ) { [$0.title, $0.id.description] }
  }

  /// The options as an edit that names no rule yet.
  private static func limits(_ invocation: Invocation, _ session: Session) async throws
    -> UpdateRule
  {
    let room = try await session.room(invocation)
    let read = EditReader(invocation, currency: room.currency)
    return try UpdateRule(
      id: "", mostAtOnce: read.number("most-at-once"),
      longestLoanHours: read.number("longest-loan-hours"),
      noticeMinutes: read.number("notice-minutes"), hoursPerWeek: read.number("hours-per-week"),
      mostExtensions: read.number("most-extensions"), approval: read.choice("approval"),
      training: read.text("training"), kept: read.number("kept"),
      keptUntil: read.time("kept-until", in: room), clear: read.clear)
  }
}
