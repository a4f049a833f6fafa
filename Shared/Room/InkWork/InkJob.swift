import Foundation
import GearbusContracts
import GearbusInk
import GearbusMessaging

/// The smoothing service's work that needs no C, on valid requests. The service and a `gear` that
/// has no room both use it. It blocks, and throws `CancellationError` once it is cancelled.
package struct InkJob: Sendable {
  private struct Points: Encodable {
    var strokes: [Stroke] = []
    var widths: [[Double]] = []
  }

  /// The most segments in one result. More would not fit in a message.
  private static let segmentLimit = 4_000_000

  package let attachments: [Data]
  package let isCancelled: @Sendable () -> Bool

  package init(attachments: [Data], isCancelled: @escaping @Sendable () -> Bool = { false }) {
    self.attachments = attachments
    self.isCancelled = isCancelled
  }

  package func smooth(_ request: Smooth) throws -> Response<Smooth.Reply> {
    let decimals = InkPath.decimals(forTolerance: request.tolerance ?? 2)
    let paths = try trace(request.ink(attachments: attachments), as: request) {
      $0.path.svg(decimals: decimals)
    }
    return Response(Smooth.Reply(paths: paths))
  }

  package func simplify(_ request: Simplify) throws -> Response<Simplify.Reply> {
    let simplifier = Simplifier(
      method: (request.method ?? .rdp).algorithm, tolerance: request.tolerance ?? 2)
    return Response(
      Simplify.Reply(
        strokes: try inParallel(request.ink(attachments: attachments)) { simplifier.simplify($0) }))
  }

  /// A picture that is text: SVG or points. Nil for the formats that take cairo.
  package func drawText(_ request: DrawInk) throws -> Response<Drawn>? {
    guard request.format == .svg || request.format == .points else { return nil }
    let picture = try picture(for: request)
    let isSVG = request.format == .svg
    let text =
      try isSVG
      ? Array(picture.svg(isTransparent: request.transparent ?? true).utf8)
      : JSON.encode(Self.points(of: picture)) + [10]
    return Response(
      Drawn(
        contentType: isSVG ? "image/svg+xml" : "application/json", width: picture.size.x,
        height: picture.size.y), attachments: [Data(text)])
  }

  package func picture(for request: DrawInk) throws -> InkPicture {
    let strokes = try trace(request.ink(attachments: attachments), as: request) { $0 }
    return InkPicture(
      strokes, pen: (request.pen ?? PenStyle()).pen, isTrimmed: request.trim ?? false
    )
    .fitted(width: request.width.map(Double.init), height: request.height.map(Double.init)).scaled(
      by: request.scale ?? 1)
  }

  package func trace<Value: Sendable>(
    _ strokes: [Stroke], as choices: some SmoothingChoices,
    then finish: @Sendable (SmoothedStroke) -> Value
  ) throws -> [Value] {
    guard strokes.reduce(0, { $0 + $1.count }) * (choices.steps ?? 1) <= Self.segmentLimit else {
      throw ServiceError(
        .tooLarge, field: "steps", "times the number of points may be at most \(Self.segmentLimit)")
    }
    let smoother = choices.smoother
    return try inParallel(strokes) { smoother.trace($0, isCancelled: isCancelled).map(finish) }
      .compactMap(\.self)
  }

  /// Shares the strokes out among the cores, unless they are too few to be worth it.
  private func inParallel<Value: Sendable>(_ strokes: [Stroke], _ work: @Sendable (Stroke) -> Value)
    throws -> [Value]
  {
    let isSmall = strokes.reduce(0) { $0 + $1.count } < 2000
    let count = isSmall ? 1 : min(strokes.count, 8 * ProcessInfo.processInfo.activeProcessorCount)
    let shares = Locked([[Value]](repeating: [], count: count))
    DispatchQueue.concurrentPerform(iterations: count) { share in
      var values: [Value] = []
      for stroke in strokes[strokes.count * share / count..<strokes.count * (share + 1) / count]
      where !isCancelled() { values.append(work(stroke)) }
      shares.withLock { $0[share] = values }
    }
    guard !isCancelled() else { throw CancellationError() }
    return Array(shares.value.joined())
  }

  private static func points(of picture: InkPicture) throws -> Points {
    guard picture.marks.reduce(0, { $0 + $1.path.pointCount() }) <= segmentLimit else {
      throw ServiceError(
        .tooLarge, field: "format",
        "would give more than \(segmentLimit) points. Give a smaller size or scale")
    }
    func rounded(_ value: Double) -> Double { (value * 100).rounded() / 100 }
    var result = Points()
    for marks in picture.strokes {
      let points = marks.enumerated().flatMap { index, mark in
        mark.path.points().dropFirst(index == 0 ? 0 : 1).map { ($0, mark.width) }
      }
      result.strokes.append(points.map { InkPoint(x: rounded($0.0.x), y: rounded($0.0.y)) })
      result.widths.append(points.map { rounded($0.1) })
    }
    return result
  }
}
