import Foundation
import GearbusServiceHost

/// Units by days, with a booking's number in each day that it touches.
struct TimelineText {
  let days: [CalendarDay]
  let zone: TimeZone

  func render(_ rows: [TimelineRow]) -> String {
    var lines: [(label: String, cells: [String])] = [
      ("", days.map { String($0.weekday.name.prefix(2)).capitalized }),
      ("", days.map { String($0.day) }),
    ]
    for row in rows {
      lines.append(("\(row.name) (\(row.total))", []))
      lines += row.units.map { unit in
        (
          "  \(unit.tag)",
          days.map { day in
            unit.spans.last { touches($0, day) }.map(mark)
              ?? (unit.condition.isLendable ? "·" : "x")
          }
        )
      }
      guard !row.unassigned.isEmpty else { continue }
      lines.append(
        (
          "  \(row.units.isEmpty ? "booked" : "not chosen yet")",
          days.map { peak(of: row.unassigned, on: $0) }.map { $0 > 0 ? "\($0)×" : "·" }
        ))
    }
    let labelWidth = lines.filter { !$0.cells.isEmpty }.map(\.label.displayWidth).max() ?? 0
    let cellWidth = 1 + (lines.flatMap(\.cells).map(\.displayWidth).max() ?? 0)
    return lines.map {
      $0.cells.isEmpty
        ? $0.label
        : $0.label.padded(toWidth: labelWidth) + " "
          + $0.cells.map { $0.padded(toWidth: cellWidth, onLeft: true) }.joined()
    }
    .joined(separator: "\n")
      + "\n\nA number is a booking: ! overdue, ? requested. r is a repair, and x out of the pool."
  }

  private func touches(_ span: TimelineRow.Span, _ day: CalendarDay) -> Bool {
    span.from.day <= day
      && span.to.map { max(span.from, $0 - .milliseconds(1)).in(zone).day >= day } ?? true
  }

  private func peak(of spans: [TimelineRow.Span], on day: CalendarDay) -> Int {
    let touching = spans.filter { touches($0, day) }
    return touching.map { first in
      touching.reduce(0) {
        $0 + ($1.from <= first.from && $1.to.map { $0 > first.from } ?? true ? $1.quantity : 0)
      }
    }.max() ?? 0
  }

  private func mark(_ span: TimelineRow.Span) -> String {
    span.number.map { "\($0)\(span.overdue ? "!" : span.status == .requested ? "?" : "")" } ?? "r"
  }
}
