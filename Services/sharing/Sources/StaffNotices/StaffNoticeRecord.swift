import Foundation
import GearbusServiceHost

/// What a room's staff have been told of the things that still need them. It holds only ids.
struct StaffNoticeRecord: Codable, Equatable, Sendable {
  /// A risk that returns within this time is not news.
  private static let riskMemory = Duration.days(1)

  private var schedule = StaffSchedule.off
  /// When the next mail may go.
  private(set) var due: Timestamp?
  private var requests: Set<Booking.ID> = []
  private var problems: Set<ProblemReport.ID> = []
  private var risks: Set<Booking.ID> = []
  /// When each risk that staff knew of was first seen to be over, by its booking's id.
  private var pastRisks: [String: Timestamp] = [:]

  /// Takes in all that needs staff now. Returns the part of it to tell them now.
  mutating func update(
    for open: StaffMatters, on schedule: StaffSchedule, in zone: TimeZone, now: Timestamp
  ) -> StaffMatters {
    if schedule != self.schedule {
      self.schedule = schedule
      due = schedule.firstMail(after: now, in: zone)
    }
    guard let due else { return StaffMatters() }
    forget(allBut: open, now: now)
    guard due <= now else { return StaffMatters() }
    if schedule != .atOnce { self.due = schedule.firstMail(after: now, in: zone) }
    return StaffMatters(
      requests: open.requests.filter { requests.insert($0.id).inserted },
      risks: open.risks.filter { risks.insert($0.id).inserted },
      problems: open.problems.filter { problems.insert($0.id).inserted })
  }

  private mutating func forget(allBut open: StaffMatters, now: Timestamp) {
    requests.formIntersection(open.requests.map(\.id))
    problems.formIntersection(open.problems.map(\.id))
    let over = risks.subtracting(open.risks.map(\.id))
    pastRisks = Dictionary(
      uniqueKeysWithValues: over.map { ($0.description, pastRisks[$0.description] ?? now) })
    for (id, since) in pastRisks where since + Self.riskMemory <= now {
      risks.remove(Booking.ID(id))
      pastRisks[id] = nil
    }
  }
}
