import GearbusDatabase

/// The offline steps that wait for staff, and those that have been settled.
struct StepProblemStore: Store {
  let context: CallContext

  /// The step as it was sent, with a reason to go against the rules if one is given. Nil once it cannot be taken again.
  static func request(of id: StepProblem.ID, override: String? = nil, in transaction: Transaction)
    throws -> (any DeskRequest)?
  {
    try transaction.first(
      "SELECT record, request FROM step_problems WHERE id = \(id) AND request IS NOT NULL"
    ) { row in
      let operation = try StepProblemRecord.value(in: row).operation
      var fields: [String: JSONValue] = try row.json("request")
      fields["override"] = override.map(JSONValue.string) ?? fields["override"]
      func decode<Request: DeskRequest>(_ type: Request.Type) throws -> any DeskRequest {
        try JSON.decode(type, from: JSON.encode(JSONValue.object(fields))).resolved(in: transaction)
      }
      return try StepOutline.types.first { $0.route.name == operation }.map { try decode($0) }
    } ?? nil
  }

  func problem(_ id: StepProblem.ID) throws -> StepProblem? { try all(where: "id = \(id)").first }

  func all(of person: Person.ID) throws -> [StepProblem] { try all(where: Self.concerns(person)) }

  func isFull(_ room: Room.ID) throws -> Bool {
    try transaction.count("step_problems WHERE room = \(room) AND settled = 0") >= StepProblem.limit
  }

  /// Adds a problem, or puts it in the place of an earlier one with the same step.
  func save(_ problem: StepProblem, of person: Person.ID?, request: (some DeskRequest)?) throws {
    try transaction.run("DELETE FROM step_problems WHERE id = \(problem.id)")
    try transaction.run(
      """
      INSERT INTO step_problems VALUES (
        \(problem.id), \(problem.room), \(person), \(problem.done.at), 0, \(StepProblemRecord.text(of: problem)),
        \(request.map(JSON.text)))
      """)
    transaction.recordChange("stepProblem", id: problem.id, room: problem.room)
  }

  /// The step goes, and its signature with it.
  func settle(_ problem: StepProblem) throws {
    try transaction.run(
      "UPDATE step_problems SET settled = 1, request = NULL, record = \(StepProblemRecord.text(of: problem)) WHERE id = \(problem.id)"
    )
    transaction.recordChange("stepProblem", id: problem.id, version: 2, room: problem.room)
  }

  func page(_ request: ListStepProblems, in room: Room.ID?) throws -> Page<StepProblem> {
    let settled = request.settled ?? (request.id == nil ? false : nil)
    let filter = SQL.all(
      .inRoom(room), request.id.map { "id = \($0)" }, settled.map { "settled = \($0)" })
    return try transaction.page(
      request, of: "SELECT id, record, at AS sort_key FROM step_problems WHERE \(filter)",
      StepProblemRecord.value)
  }

  /// Drops a person's steps, and takes their name out of the refusals of others'.
  func erase(_ person: Person, as name: String) throws {
    try transaction.run("DELETE FROM step_problems WHERE \(Self.concerns(person.id))")
    try rewrite(StepProblemRecord.self, in: "step_problems", where: "room = \(person.room)") {
      $0.message.replace("(\(person.name))", with: "(\(name))")
    }
  }

  private static func concerns(_ person: Person.ID) -> SQL {
    "(person = \(person) OR person IN (SELECT id FROM merges WHERE survivor = \(person)))"
  }

  private func all(where condition: SQL) throws -> [StepProblem] {
    try transaction.rows(
      "SELECT record FROM step_problems WHERE \(condition)", StepProblemRecord.value)
  }
}
