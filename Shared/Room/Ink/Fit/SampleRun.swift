/// A stroke's samples without repeats, and how far along the stroke each lies.
struct SampleRun {
  private(set) var points: [InkVector] = []
  private(set) var distances: [Double] = []
  /// Each point's index in the original stroke.
  private(set) var places: [Int] = []
  /// The milliseconds from each point to the next. Empty if most of the times are unusable.
  private(set) var durations: [Double] = []

  init(_ stroke: Stroke) {
    points.reserveCapacity(stroke.count)
    distances.reserveCapacity(stroke.count)
    places.reserveCapacity(stroke.count)
    durations.reserveCapacity(stroke.count)
    var travelled = 0.0
    var ordered = 0
    for (place, sample) in stroke.enumerated() where sample.position != points.last {
      if let last = points.last, let previous = places.last {
        travelled += (sample.position - last).length
        let duration = (sample.time ?? .nan) - (stroke[previous].time ?? .nan)
        if duration > 0, duration.isFinite { ordered += 1 }
        durations.append(duration > 0 && duration.isFinite ? duration : .nan)
      }
      points.append(sample.position)
      distances.append(travelled)
      places.append(place)
    }
    // Equal and backward times are common, and only those steps go without.
    if ordered * 2 < durations.count { durations = [] }
  }

  var count: Int { points.count }

  /// The length of the step that starts at a sample.
  func gap(after index: Int) -> Double { (points[index + 1] - points[index]).length }

  /// Milliseconds between two samples. NaN where the times do not say.
  func duration(from first: Int, to last: Int) -> Double {
    durations.isEmpty ? .nan : durations[first..<last].reduce(0, +)
  }

  /// The nearest sample that lies `reach` along the stroke before or after one, or else `limit`.
  func neighbour(of index: Int, reach: Double, toward limit: Int) -> Int {
    // A pen that trembles on the spot must not make this search long.
    let (step, last) = limit > index ? (1, min(limit, index + 48)) : (-1, max(limit, index - 48))
    var other = index
    while other != last {
      other += step
      if abs(distances[other] - distances[index]) >= reach { break }
    }
    return other
  }
}
