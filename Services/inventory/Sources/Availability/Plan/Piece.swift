/// A half-open stretch of time in milliseconds. The searches copy many, so it is plain numbers.
struct Span: Hashable, Sendable {
  var start: Int64
  var end: Int64

  func overlaps(_ other: Span) -> Bool { start < other.end && other.start < end }
}

/// What one unit is needed for.
struct Piece: Equatable, Sendable {
  var span: Span
  /// The number of the unit that it has to be, from 0.
  var pin: Int?
}

/// Whether pieces can be given units.
enum Fit: Equatable, Sendable {
  case yes
  /// It is certain that they cannot.
  case no
  /// The search reached its limit with no way found, and no proof that there is none.
  case undecided
}
