/// How hard to search for one piece's unit. All limits are counts, so an answer does not depend on
/// how fast the machine is.
struct Effort: Sendable {
  /// A `BeliefSearch` over so many slots of each unit, before and after the piece.
  struct Replanning: Sendable {
    let depth: Int
    let rounds: Int
  }

  /// For a booking that would otherwise be refused.
  static let full = Effort(
    mostMoves: 5000, looks: 3_000_000, exactSteps: 5000,
    allReplannings: [(6, 100), (12, 150), (30, 200), (8, 100), (12, 150), (16, 150)].map(
      Replanning.init))
  /// For a figure that is only shown, and for a first try at many pieces.
  static let brief = Effort(mostMoves: 1000, looks: 30_000, exactSteps: 500, allReplannings: [])

  private let mostMoves: Int
  /// How often a unit may be looked at. A move looks at each.
  private let looks: Int
  let exactSteps: Int
  private let allReplannings: [Replanning]

  var plansAfresh: Bool { !allReplannings.isEmpty }

  func moves(among units: Int) -> Int { min(mostMoves, max(200, looks / units)) }
  func moments(among units: Int) -> Int { min(64, moves(among: units) / 30) }

  /// As many as take a second or two together. Their cost grows with the square of the pool.
  func replannings(among units: Int) -> [Replanning] {
    var cost = 0
    return allReplannings.filter {
      let own = units * units * $0.depth * $0.rounds
      guard cost + own <= 60_000_000 else { return false }
      cost += own
      return true
    }
  }
}
