/// The limits on strokes. The smoothers expect strokes that `check` has passed.
public enum InkLimits {
  /// The largest distance of a coordinate from zero, in pixels.
  public static let coordinate = 1_000_000.0

  /// A stroke or a sample that cannot be drawn.
  public struct Fault: Error, Hashable, Sendable {
    /// Where in the list of strokes, such as `[0][3]`.
    public let place: String
    /// What is wrong, worded to follow the place: "must have a finite time".
    public let problem: String
  }

  /// Throws for the first empty stroke, or point with a bad coordinate, time or pressure.
  public static func check(_ strokes: [Stroke]) throws(Fault) {
    for (index, stroke) in strokes.enumerated() {
      guard !stroke.isEmpty else {
        throw Fault(place: "[\(index)]", problem: "must have at least one point")
      }
      for (position, point) in stroke.enumerated() {
        guard let problem = problem(with: point) else { continue }
        throw Fault(place: "[\(index)][\(position)]", problem: problem)
      }
    }
  }

  static func problem(with point: InkPoint) -> String? {
    guard abs(point.x) <= coordinate, abs(point.y) <= coordinate else {
      return "must have finite coordinates within \(Int(coordinate)) pixels of zero"
    }
    guard point.time?.isFinite ?? true else { return "must have a finite time" }
    return (0...1).contains(point.pressure ?? 0) ? nil : "must have a pressure from 0 to 1"
  }
}
