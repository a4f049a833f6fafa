/// Fits one line or one curve to the pen's path between two samples, and proves that it is close.
///
/// The proof: each mark is paired with a value of t, in order. The curve's point there is near the
/// mark, so no sample is missed. Between two such values the curve lies in the hull of four control
/// points, and those lie in the convex band around the samples' step, so the curve never strays.
struct PieceFitter {
  private static let passes = 10

  let path: PenPath
  private var ts: [Double] = []

  init(_ path: PenPath) { self.path = path }

  func fitsLine(from first: Int, to last: Int) -> Bool {
    let start = path.run.points[first]
    let span = path.run.points[last] - path.run.points[first]
    let scale = 1 / span.dot(span)
    guard scale.isFinite else { return false }
    var t = 0.0
    // From its point at one sample to that at the next, a line cannot leave the step's band.
    return path.marks[path.markOfSample[first]...path.markOfSample[last]].allSatisfy { mark in
      t = min(1, max(t, (mark.point - start).dot(span) * scale))
      let miss = start + span * t - mark.point
      return miss.dot(miss) <= mark.slack
    }
  }

  /// A direction that is given is kept, for a smooth join. Nil if no curve was found that passes.
  mutating func curve(from first: Int, to last: Int, leaving: InkVector?, arriving: InkVector?)
    -> Bezier?
  {
    let marks = path.marks[path.markOfSample[first]...path.markOfSample[last]]
    let origin = marks[marks.startIndex].distance
    let length = marks[marks.endIndex - 1].distance - marks[marks.startIndex].distance
    guard length > 0 else { return nil }
    ts.removeAll(keepingCapacity: true)
    for mark in marks { ts.append((mark.distance - origin) / length) }
    return marks.withUnsafeBufferPointer { [path] marks in
      ts.withUnsafeMutableBufferPointer { ts in
        for pass in 0..<Self.passes {
          guard
            let curve = Self.solve(marks, ts, length: length, leaving: leaving, arriving: arriving)
          else { return nil }
          let worst = Self.slide(ts, along: curve, toward: marks)
          if worst <= 1, Self.staysNear(path, curve, marks, ts) { return curve }
          // More passes mend a near miss, and nothing else.
          if worst > 100 / Double(pass * pass + 1) + 1 { return nil }
        }
        return nil
      }
    }
  }

  /// A curve over one step that cannot fail: its handles shrink until they lie in the step's band.
  func step(from first: Int, leaving: InkVector?, arriving: InkVector?) -> Bezier {
    let start = path.run.points[first]
    let end = path.run.points[first + 1]
    let band = path.allowance(after: first)
    let third = (end - start) * (1 / 3)
    var out = leaving.map { $0 * third.length } ?? third
    var into = arriving.map { $0 * third.length } ?? third
    func isInBand(_ point: InkVector) -> Bool {
      point.squaredDistance(toSegmentFrom: start, to: end) <= band * band
    }
    for _ in 0..<12 {
      let curve = Bezier(start: start, first: start + out, second: end - into, end: end)
      // The hulls of its quarters are much tighter than its own.
      let isNear = (0..<4).allSatisfy {
        let part = curve.part(from: Double($0) / 4, to: Double($0 + 1) / 4)
        return isInBand(part.first) && isInBand(part.second) && isInBand(part.end)
      }
      if isNear { return curve }
      out = out * 0.85
      into = into * 0.85
    }
    // A sixth of the step, in any direction, is within its band.
    return Bezier(start: start, first: start + out, second: end - into, end: end)
  }

  /// The handles that are best by least squares for the present values of t.
  private static func solve(
    _ marks: UnsafeBufferPointer<PenPath.Mark>, _ ts: UnsafeMutableBufferPointer<Double>,
    length: Double, leaving: InkVector?, arriving: InkVector?
  ) -> Bezier? {
    let start = marks[0].point
    let end = marks[marks.count - 1].point
    let third = (end - start) * (1 / 3)
    // A faint pull towards ordinary handles settles what few marks leave open.
    let pull = 0.001
    var aa = pull
    var ab = 0.0
    var bb = pull
    var x = (leaving.map { $0 * (length / 3) } ?? third) * pull
    var y = (arriving.map { $0 * (length / 3) } ?? third) * -pull
    for index in 1..<marks.count - 1 {
      let t = ts[index]
      let s = 1 - ts[index]
      let a = 3 * s * s * t
      let b = 3 * s * t * t
      let rest = marks[index].point - start - (end - start) * (b + t * t * t)
      aa = aa + a * a
      ab = ab + a * b
      bb = bb + b * b
      x = x + rest * a
      y = y + rest * b
    }
    let (out, back): (InkVector, InkVector)
    switch (leaving, arriving) {
    case (let u?, let v?):
      let cross = ab * u.dot(v)
      let determinant = aa * bb - cross * cross
      out = u * ((x.dot(u) * bb - y.dot(v) * cross) / determinant)
      back = v * ((y.dot(v) * aa - x.dot(u) * cross) / determinant)
    case (let u?, nil):
      out = u * ((x * bb - y * ab).dot(u) / (aa * bb - ab * ab))
      back = (y - out * ab) * (1 / bb)
    case (nil, let v?):
      back = v * ((y * aa - x * ab).dot(v) / (aa * bb - ab * ab))
      out = (x - back * ab) * (1 / aa)
    case (nil, nil):
      out = (x * bb - y * ab) * (1 / (aa * bb - ab * ab))
      back = (y * aa - x * ab) * (1 / (aa * bb - ab * ab))
    }
    // A handle that is tiny or points backwards would make a join that is smooth only in name.
    let shortest = length * 0.04
    guard leaving.map({ out.dot($0) > shortest }) ?? true,
      arriving.map({ back.dot($0) < -shortest }) ?? true
    else { return nil }
    return Bezier(start: start, first: start + out, second: end + back, end: end)
  }

  /// Moves each t to where the curve is nearer its mark, keeping their order. Returns the worst
  /// squared miss as a share of what is allowed.
  private static func slide(
    _ ts: UnsafeMutableBufferPointer<Double>, along curve: Bezier,
    toward marks: UnsafeBufferPointer<PenPath.Mark>
  ) -> Double {
    var worst = 0.0
    for index in 1..<marks.count - 1 {
      let mark = marks[index]
      let velocity = curve.velocity(at: ts[index])
      let shift =
        (mark.point - curve.point(at: ts[index])).dot(velocity) / (velocity.dot(velocity) + 1e-18)
      ts[index] = min(1, max(ts[index - 1], ts[index] + shift))
      let miss = curve.point(at: ts[index]) - mark.point
      let share = miss.dot(miss) / (mark.slack + 1e-30)
      if !(share <= worst) { worst = share.isNaN ? .infinity : share }
    }
    return worst
  }

  private static func staysNear(
    _ path: PenPath, _ curve: Bezier, _ marks: UnsafeBufferPointer<PenPath.Mark>,
    _ ts: UnsafeMutableBufferPointer<Double>
  ) -> Bool {
    (0..<marks.count - 1).allSatisfy { index in
      let sample = marks[index].sample
      let start = path.run.points[sample]
      let end = path.run.points[sample + 1]
      let band = path.allowance(after: sample)
      let part = curve.part(from: ts[index], to: ts[index + 1])
      func isInBand(_ point: InkVector) -> Bool {
        point.squaredDistance(toSegmentFrom: start, to: end) <= band * band
      }
      return isInBand(part.start) && isInBand(part.first) && isInBand(part.second)
        && isInBand(part.end)
    }
  }
}
