import Foundation
import GearbusDatabase

extension Ledger {
  func reportDamage(_ request: ReportDamage, attachments: [Data]) throws -> DeskResult {
    try once(request.occasion) { () -> DeskResult in
      let old = try unit(tagged: request.tag, field: "tag")
      let loan = try (request.booking ?? old.booking).map { try booking($0, field: "booking") }
      if let loan, !loan.lines.contains(where: { $0.pieces.contains { $0.unit == old.id } }) {
        throw ServiceError.invalid(field: "booking", "never had \(old.tag)")
      }
      // Only staff put a unit back in the pool, so a lesser fault leaves it out.
      var unit = old
      unit.set(old.condition.isLendable ? request.condition : nil, note: request.note)
      if !attachments.isEmpty {
        unit.photos = try adding(attachments, to: old.photos ?? [], of: old.tag)
      }
      unit = try save(unit, replacing: old, as: .damaged, on: loan?.id)
      return try DeskResult(
        bookings: loan.map { [try present($0)] } ?? [],
        affected: affected(byLossOf: unit.condition.isLendable ? [] : [unit.model]))
    }
  }
}
