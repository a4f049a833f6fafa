import GearbusTestSupport
import Testing

@testable import GearbusBusZeroMQ

@Suite struct RetryPolicyTests {
  private let start = MonotonicTime(nanoseconds: 0)

  @Test func aBreakerOpensOnFailuresInARowAndLetsOneTrialThrough() {
    var breaker = CircuitBreaker()
    for _ in 1..<CircuitBreaker.failuresToOpen { breaker.noteFailure(at: start) }
    breaker.noteSuccess()
    for _ in 1..<CircuitBreaker.failuresToOpen { breaker.noteFailure(at: start) }
    #expect(!breaker.isOpen(at: start))
    breaker.noteFailure(at: start)
    #expect(breaker.isOpen(at: start + .milliseconds(999)))

    let trial = start + .seconds(1)
    #expect(!breaker.isOpen(at: trial))
    breaker.noteCall(at: trial)
    #expect(breaker.isOpen(at: trial + .milliseconds(1999)))
    breaker.noteSuccess()
    #expect(!breaker.isOpen(at: trial))
  }

  @Test func aSpentBudgetEarnsOneRetryForTenSuccesses() {
    var budget = RetryBudget()
    #expect((0..<500).count { _ in budget.spend() } == 100)
    for _ in 0..<25 { budget.noteSuccess() }
    #expect((0..<500).count { _ in budget.spend() } == 2)
  }

  @Test func pausesAreSpreadOut() {
    let pauses = (0..<50).map { _ in RetryBudget.pause(afterAttempt: 1) }
    #expect(Set(pauses).count > 25 && pauses.allSatisfy { $0 <= .milliseconds(20) })
  }
}
