import GearbusDatabase
import GearbusRules

/// Looks for a way to give every claim its own units, around the claims that are pinned.
///
/// The problem is NP-hard, so the search gives up at a limit, and then says no.
struct UnitAssignment {
  /// The most choices that may be taken back.
  static let backtrackLimit = 20_000

  /// A unit that has pins, or with none any of the interchangeable rest.
  private struct Track {
    var pins: [Period]
    var busyUntil = Timestamp(millisecondsSince1970: .min)
  }

  private var tracks: [Track]

  static func exists(for claims: [Claim], units: Int) -> Bool {
    let everything = Period(start: Timestamp(millisecondsSince1970: .min), end: Period.never)
    guard Claim.peak(of: claims, during: everything) <= units else { return false }
    let pins = Dictionary(grouping: claims.filter { $0.unit != nil }, by: \.unit).values
      .map { $0.map(\.period).sorted { $0.start < $1.start } }
      // In a fixed order, so that the same question always gets the same answer.
      .sorted {
        $0.flatMap { [$0.start, $0.end] }.lexicographicallyPrecedes(
          $1.flatMap { [$0.start, $0.end] })
      }
    guard pins.allSatisfy({ !zip($0, $0.dropFirst()).contains { $0.overlaps($1) } }) else {
      return false
    }
    // Once the last pin has begun, any free unit will do, and the peak says that there is one.
    guard let lastPin = pins.compactMap({ $0.last?.start }).max() else { return true }
    let open = claims.filter { $0.unit == nil && $0.period.start < lastPin }
    let spare = min(units - pins.count, Claim.peak(of: open, during: everything))
    guard spare < Claim.peak(of: open, during: everything) else { return true }
    var search = UnitAssignment(
      tracks: pins.map { Track(pins: $0) } + Array(repeating: Track(pins: []), count: max(0, spare))
    )
    let pieces = open.flatMap { Array(repeating: $0.period, count: $0.quantity) }
    return search.place(pieces.sorted { ($0.start, $1.end) < ($1.start, $0.end) })
  }

  /// Depth first over the pieces in order of their start, with a stack in place of recursion.
  private mutating func place(_ pieces: [Period]) -> Bool {
    var taken: [(option: Int, track: Int, busyBefore: Timestamp)] = []
    var option = 0
    var backtracks = 0
    while taken.count < pieces.count {
      let piece = pieces[taken.count]
      let options = options(for: piece)
      if option < options.count {
        taken.append((option, options[option], tracks[options[option]].busyUntil))
        tracks[options[option]].busyUntil = piece.end
        option = 0
      } else {
        backtracks += 1
        guard backtracks <= Self.backtrackLimit, let last = taken.popLast() else { return false }
        tracks[last.track].busyUntil = last.busyBefore
        option = last.option + 1
      }
    }
    return true
  }

  /// The tracks that can take a piece, tightest fit first, and only one of any that are alike.
  private func options(for piece: Period) -> [Int] {
    var seen: Set<ArraySlice<Period>> = []
    var options: [(nextPin: Timestamp, track: Int)] = []
    for (index, track) in tracks.enumerated() where track.busyUntil <= piece.start {
      let ahead = track.pins.drop { $0.end <= piece.start }
      let nextPin = ahead.first?.start ?? Period.never
      if nextPin >= piece.end, seen.insert(ahead).inserted { options.append((nextPin, index)) }
    }
    return options.sorted(by: <).map(\.track)
  }
}
