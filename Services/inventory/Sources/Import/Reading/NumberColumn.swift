import GearbusDatabase

/// Reads one column's amounts or quantities exactly, never through floating point. Whether 1,234
/// is a thousand is settled by the numbers in the column that can be read only one way.
struct NumberColumn {
  private struct Reading {
    var whole: String
    var fraction: String
    /// The decimal mark that this number shows the file to use.
    var mark: ImportFile.DecimalMark?
    /// One mark before exactly three digits, which `whole` and `fraction` take for decimal.
    var isAmbiguous = false
  }

  private let decimals: Int
  private let mark: ImportFile.DecimalMark?

  /// `decimals` is the currency's, or 0 for quantities.
  init(_ cells: [String], decimals: Int, stated: ImportFile.DecimalMark?) {
    let shown = Set(cells.lazy.compactMap(Self.read).filter { !$0.isAmbiguous }.compactMap(\.mark))
    self.decimals = decimals
    mark = stated ?? (shown.count == 1 ? shown.first : nil)
  }

  /// The number in minor units. Nil for a cell that says that there is none.
  func value(_ text: String, upTo limit: Int64) throws(TextValueError) -> Int64? {
    guard !text.meansNothing else { return nil }
    guard var reading = Self.read(text) else {
      throw TextValueError(
        "\(text.quoted) is not \(decimals == 0 ? "a whole number" : "an amount") of zero or more.")
    }
    if reading.isAmbiguous {
      // Where there are no decimals, the mark can only set off thousands.
      guard mark != nil || decimals == 0 else {
        throw TextValueError(
          "Amounts such as \(text.quoted) could have a decimal mark or a thousands mark. Name the decimal mark with --decimal-mark point or comma."
        )
      }
      if mark != reading.mark {
        reading.whole = reading.whole + reading.fraction
        reading.fraction = ""
      }
    }
    let kept = reading.fraction.prefix(decimals)
    let extra = reading.fraction.dropFirst(decimals)
    // A spreadsheet can write 12.3 as 12.300000000000001 or 12.299999999999999.
    let noise = extra.count >= 8 ? extra.prefix(6) : extra
    let roundsUp = extra.count >= 8 && noise.allSatisfy { $0 == "9" }
    guard roundsUp || noise.allSatisfy({ $0 == "0" }) else {
      throw TextValueError(
        "\(text.quoted) "
          + (decimals == 0 ? "is not a whole number." : "has more than \(decimals) decimals."))
    }
    let digits = "0" + reading.whole + kept + String(repeating: "0", count: decimals - kept.count)
    guard let value = Int64(digits), value <= limit - (roundsUp ? 1 : 0) else {
      throw TextValueError("\(text.quoted) is too large.")
    }
    return value + (roundsUp ? 1 : 0)
  }

  /// `4.299E+03`, as a narrow spreadsheet column is saved.
  private static func readScientific(_ text: String) -> Reading? {
    guard text.utf8.contains(where: { $0 | 32 == UInt8(ascii: "e") }),
      let match = text.wholeMatch(of: /([0-9])(?:[.,]([0-9]+))?[eE]([-+]?[0-9]{1,2})/),
      let exponent = Int(match.3)
    else { return nil }
    let zeros = String(repeating: "0", count: abs(exponent))
    let digits = zeros + match.1 + (match.2 ?? "") + zeros
    let point = zeros.count + 1 + exponent
    return Reading(whole: String(digits.prefix(point)), fraction: String(digits.dropFirst(point)))
  }

  private static func read(_ text: String) -> Reading? {
    guard text.utf8.count <= 60 else { return nil }
    // Nearly every cell is digits and marks, with at most a dollar sign.
    let digits = Array(text.utf8.dropFirst(text.utf8.first == UInt8(ascii: "$") ? 1 : 0))
    if digits.last.map(isMark) == false, digits.allSatisfy({ (48...57).contains($0) || isMark($0) })
    {
      return read(digits: digits)
    }
    func isDigit(_ character: Character) -> Bool { character.isASCII && character.isNumber }
    // Full-width digits and marks become plain ones.
    let plain =
      text.utf8.allSatisfy { $0 < 128 } ? text : text.precomposedStringWithCompatibilityMapping
    let bare = plain.filter { !$0.isWhitespace && $0 != "'" && $0 != "’" }
    if let reading = readScientific(bare) { return reading }
    guard var start = bare.firstIndex(where: isDigit), let end = bare.lastIndex(where: isDigit)
    else { return nil }
    if start > bare.startIndex, ".,".contains(bare[bare.index(before: start)]),
      !bare[..<start].contains(where: \.isLetter)
    {
      start = bare.index(before: start)
    }
    // Around the number may stand a currency's sign or code, but not "k" or "ea", and no minus.
    let around = [bare[..<start], bare[bare.index(after: end)...]].map {
      $0.filter { $0 != "." && $0 != "+" }
    }
    let isCurrency = around.allSatisfy { sign in
      sign.isEmpty
        || (sign.count <= 3 && sign.contains(where: \.isCurrencySymbol)
          && sign.allSatisfy { $0.isLetter || $0.isCurrencySymbol })
        || (sign.count == 3 && sign.allSatisfy(\.isUppercase))
        || ["kr", "fr", "zł", "kč", "r", "rs", "円"].contains(sign.lowercased())
    }
    let number = bare[start...end]
    guard isCurrency, number.allSatisfy({ isDigit($0) || $0 == "." || $0 == "," }) else {
      return nil
    }

    return read(digits: Array(number.utf8))
  }

  private static func isMark(_ byte: UInt8) -> Bool {
    byte == UInt8(ascii: ".") || byte == UInt8(ascii: ",")
  }

  private static func read(digits: [UInt8]) -> Reading? {
    let marks = digits.filter(isMark)
    let groups = digits.split(omittingEmptySubsequences: false, whereSeparator: isMark)
    guard let last = marks.last else {
      return Reading(whole: String(decoding: digits, as: UTF8.self), fraction: "")
    }
    let hasFraction = marks.count == 1 || marks.dropLast().allSatisfy { $0 != last }
    let whole = hasFraction ? groups.dropLast() : groups[...]
    // Thousands come in threes, or in India in twos before the last three.
    guard hasFraction || marks.allSatisfy({ $0 == last }),
      whole.count == 1
        || (whole.last?.count == 3 && (1...3).contains(whole[0].count)
          && whole.dropFirst().allSatisfy { (2...3).contains($0.count) })
    else { return nil }
    let fraction = hasFraction ? groups[groups.count - 1] : []
    return Reading(
      whole: String(decoding: Array(whole.joined()), as: UTF8.self),
      fraction: String(decoding: fraction, as: UTF8.self),
      mark: (last == UInt8(ascii: ".")) == hasFraction ? .point : .comma,
      isAmbiguous: marks.count == 1 && fraction.count == 3 && (1...3).contains(groups[0].count)
        && groups[0].first != 48)
  }
}
