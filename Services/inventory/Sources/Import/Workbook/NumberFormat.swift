import Foundation
import GearbusDatabase

/// What a workbook's number is shown as, which is all that tells a date or a padded tag from an amount.
enum NumberFormat: Equatable {
  case plain
  case date(hasTime: Bool)
  /// With zeros in front, up to this many digits.
  case padded(Int)

  /// `code` is nil for the formats that every spreadsheet program has built in.
  init(id: Int, code: String?) {
    guard let code = code?.prefix(255) else {
      self =
        [14...22, 27...36, 45...47, 50...58].contains { $0.contains(id) }
        ? .date(hasTime: (18...22).contains(id)) : .plain
      return
    }
    let bare = code.replacing(/"[^"]*"|\[[^\]]*\]|[\\_*]./, with: "").lowercased()
    if bare.count > 1, bare.allSatisfy({ $0 == "0" }) {
      self = .padded(bare.count)
    } else {
      self =
        bare != "general" && bare.contains(where: "dyhm".contains)
        ? .date(hasTime: bare.contains("h")) : .plain
    }
  }

  /// A date as ISO 8601, and a number as its digits, without the noise of floating point.
  func text(of written: String, countsFrom1904: Bool) -> String {
    if self == .plain, written.utf8.count <= 15, written.utf8.allSatisfy({ (45...57).contains($0) })
    {
      return written
    }
    guard let number = Double(written), number.isFinite else { return written }
    if case .date(let hasTime) = self, (1..<2_950_000).contains(number) {
      // 1 January 1970 is day 25569, or 24107 from 1904.
      let seconds = Int64(((number - (countsFrom1904 ? 24_107 : 25_569)) * 86_400).rounded())
      let moment = Timestamp(millisecondsSince1970: seconds * 1000)
      return seconds % 86_400 == 0 && !hasTime
        ? moment.day.description : moment.localDescription
    }
    guard let whole = Int64(exactly: number) else { return String(format: "%.15g", number) }
    if case .padded(let width) = self, whole >= 0 { return whole.padded(to: width) }
    return String(whole)
  }
}
