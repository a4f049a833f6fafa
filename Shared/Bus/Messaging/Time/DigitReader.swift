/// Reads the fixed-width fields of an RFC 3339 date or time.
package struct DigitReader {
  private var rest: ArraySlice<UInt8>

  package init(_ text: String) { rest = Array(text.utf8.prefix(64))[...] }

  package var isAtEnd: Bool { rest.isEmpty }

  mutating func day() -> CalendarDay? {
    guard let year = number(digits: 4), skip("-"), let month = number(digits: 2), skip("-"),
      let day = number(digits: 2)
    else { return nil }
    return CalendarDay(year: year, month: month, day: day)
  }

  /// A date and a time of day, as milliseconds since 1970 on a clock that has no zone.
  package mutating func wallClock() -> Int64? {
    guard let day = day(), skip("T") || skip("t") || skip(" "),
      let hour = number(digits: 2), hour < 24, skip(":"),
      let minute = number(digits: 2), minute < 60
    else { return nil }
    var milliseconds = (hour * 60 + minute) * 60_000
    if skip(":") {
      guard let second = number(digits: 2), second <= 60 else { return nil }
      milliseconds += second * 1000
      if skip(".") {
        guard let first = number(digits: 1) else { return nil }
        milliseconds += first * 100
        var scale = 10
        while let digit = number(digits: 1) {
          milliseconds += digit * scale
          scale /= 10
        }
      }
    }
    return Int64(day.daysSince1970) * 86_400_000 + Int64(milliseconds)
  }

  /// `Z` or `±hh:mm`, in seconds east of UTC.
  package mutating func offset() -> Int? {
    if skip("Z") || skip("z") { return 0 }
    let sign = skip("+") ? 1 : skip("-") ? -1 : 0
    guard sign != 0, let hours = number(digits: 2), hours < 24, skip(":"),
      let minutes = number(digits: 2), minutes < 60
    else { return nil }
    return sign * (hours * 60 + minutes) * 60
  }

  private mutating func number(digits: Int) -> Int? {
    let field = rest.prefix(digits)
    guard field.count == digits, field.allSatisfy({ (48...57).contains($0) }) else { return nil }
    rest.removeFirst(digits)
    return field.reduce(0) { $0 * 10 + Int($1 - 48) }
  }

  private mutating func skip(_ character: Unicode.Scalar) -> Bool {
    guard rest.first == UInt8(ascii: character) else { return false }
    rest.removeFirst()
    return true
  }
}
