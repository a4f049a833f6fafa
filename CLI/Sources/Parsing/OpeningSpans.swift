import GearbusServiceHost

extension Values {
  /// `mon-fri=09:00-17:00`, or `sat=10:00-14:00`.
  static func openingSpans(_ text: String) throws -> [OpeningSpan] {
    let sample = "mon-fri=09:00-17:00"
    let (days, hours) = try pair(text, option: "hours", like: sample)
    let ends = days.split(separator: "-").map { name in
      Weekday.known.firstIndex { name.count >= 3 && $0.name.hasPrefix(name.lowercased()) }
    }
    let times = hours.split(separator: "-").map { try? TimeOfDay(parsing: String($0)) }
    guard ends.count <= 2, times.count == 2, let first = ends.first ?? nil,
      let last = ends.last ?? nil, let from = times[0], let to = times[1]
    else {
      throw UsageError("--hours must look like \(sample), not \(text.quoted).")
    }
    return (0...(last - first + 7) % 7).map {
      OpeningSpan(day: Weekday.known[(first + $0) % 7], from: from, to: to)
    }
  }
}
