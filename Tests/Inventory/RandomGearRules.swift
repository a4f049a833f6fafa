import GearbusServiceHost
import GearbusTestSupport

/// Rules for models and categories, and training records, which `RandomLoans` changes between its loans.
struct RandomGearRules {
  static let category = "Picture"

  private var random: SeededGenerator
  private(set) var rules: [LoanRule] = []
  private(set) var trainings: [TrainingRecord] = []

  init(seed: UInt64) { random = SeededGenerator(seed: seed + 1000) }

  mutating func change(in cage: Cage, for models: [GearModel], and group: RoomClass.ID) async throws
  {
    for rule in rules { try await cage.staff.call(DeleteRule(id: rule.id)) }
    for _ in 0..<pick([0, 0, 0, 2, 5]) {
      let (model, people) = (
        pick([nil, nil, models[0].id] + models.map(\.id)), pick([0, 0, 1, 2])
      )
      let rule = CreateRule(
        model: model, category: model == nil ? Self.category : nil,
        renterType: people == 1 ? "faculty" : nil,
        forClass: people == 2 ? group : nil, mostAtOnce: pick([nil, 1, 2, 4]),
        longestLoanHours: pick([nil, nil, 30, 48]), hoursPerWeek: pick([nil, nil, 30, 100]),
        training: pick([nil, nil, "Safety"]))
      // Some repeat a limit, or set none.
      _ = await failure { try await cage.staff.call(rule) }
    }
    let until = RoomTime(cage.clock.now() + .days(pick([-1, 3, 400])))
    try await cage.staff.call(
      GrantTraining(person: pick([cage.a, cage.b]), training: "safety", until: .time(until)))
    rules = try await cage.staff.call(ListRules()).items
    trainings = try await cage.staff.call(ListTrainingRecords()).items
  }

  private mutating func pick<Item>(_ items: [Item]) -> Item {
    items[.random(in: items.indices, using: &random)]
  }
}
