import Foundation
import GearbusContracts
import GearbusDrawing
import GearbusInk
import GearbusMessaging

/// Carries out the smoothing service's requests, which have to be valid. The service and a `gear`
/// that has no room both use it. It blocks, and throws `CancellationError` once it is cancelled.
package struct InkJob: Sendable {
  private struct Points: Encodable {
    var strokes: [Stroke] = []
    var widths: [[Double]] = []
  }

  /// The most segments in one result. More would not fit in a message.
  private static let segmentLimit = 4_000_000

  let attachments: [Data]
  let isCancelled: @Sendable () -> Bool

  package init(attachments: [Data], isCancelled: @escaping @Sendable () -> Bool = { false }) {
    (self.attachments, self.isCancelled) = (attachments, isCancelled)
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

  package func draw(_ request: DrawInk) throws -> Response<Drawn> {
    let strokes = try trace(request.ink(attachments: attachments), as: request) { $0 }
    let isTransparent = request.transparent ?? true
    let picture = InkPicture(
      strokes, pen: (request.pen ?? PenStyle()).pen, isTrimmed: request.trim ?? false
    )
    .fitted(width: request.width.map(Double.init), height: request.height.map(Double.init)).scaled(
      by: request.scale ?? 1)
    var drawn = Drawn(contentType: "", width: picture.size.x, height: picture.size.y)
    let file: Data
    switch request.format {
    case .png:
      (drawn.width, drawn.height) = try Self.pixels(of: picture)
      (drawn.contentType, file) = (
        "image/png",
        try InkRenderer.png(picture, isTransparent: isTransparent, isCancelled: isCancelled)
      )
    case .pdf:
      // cairo's coordinates end at 2^23.
      guard max(picture.size.x, picture.size.y) < 8_000_000 else {
        throw ServiceError(.tooLarge, field: "scale", "makes the page larger than 8,000,000 points")
      }
      let canvas = PDFCanvas(
        width: picture.size.x, height: picture.size.y, title: "Ink", created: .now, fonts: nil)
      if !isTransparent { canvas.paintWhite() }
      canvas.draw(picture, x: 0, y: 0)
      (drawn.contentType, file) = ("application/pdf", try canvas.finish())
    case .points:
      (drawn.contentType, file) = (
        "application/json", Data(try JSON.encode(Self.points(of: picture)) + [10])
      )
    default:
      (drawn.contentType, file) = (
        "image/svg+xml", Data(picture.svg(isTransparent: isTransparent).utf8)
      )
    }
    return Response(drawn, attachments: [file])
  }

  package func sign(_ request: SignFile) throws -> Response<Drawn> {
    guard let file = attachments.first, !PackedInk.isPacked(file) else {
      throw ServiceError(
        .invalid, "smoothing.sign needs the picture or PDF as its first attachment.")
    }
    let strokes = try trace(
      request.ink(attachments: attachments.dropFirst()), as: Smooth(tolerance: request.tolerance)
    ) { $0 }
    guard !strokes.isEmpty else {
      throw ServiceError.invalid(field: "strokes", "is empty: there is nothing to sign with")
    }
    let ink = InkPicture(strokes, pen: (request.pen ?? PenStyle()).pen)
    let isPDF =
      file.prefix(1024).range(of: Data("%PDF-".utf8)) != nil && PictureStamp.format(of: file) == nil
    return try isPDF
      ? PDFStamp(file).sign(with: ink, as: request)
      : PictureStamp(file).sign(with: ink, as: request, isCancelled: isCancelled)
  }

  private func trace<Value: Sendable>(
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

  private static func pixels(of picture: InkPicture) throws -> (width: Double, height: Double) {
    let (width, height) = InkRenderer.pixels(of: picture)
    guard width * height <= Double(DrawInk.pixelLimit),
      max(width, height) <= Double(DrawInk.sideLimit)
    else {
      throw ServiceError(
        .tooLarge,
        "The picture would be \(InkPath.number(width)) by \(InkPath.number(height)) pixels, and may have \(DrawInk.pixelLimit), with \(DrawInk.sideLimit) on a side. Trim it, or give a width or a scale."
      )
    }
    return (width, height)
  }

  private static func points(of picture: InkPicture) -> Points {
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

extension SignFile {
  /// The ink at its size on a page, and where its top left corner goes.
  func placing(_ ink: InkPicture, on page: InkVector) throws -> (ink: InkPicture, corner: InkVector)
  {
    let isSized = width != nil || height != nil
    let fitted = ink.fitted(
      width: isSized ? width : page.x * 0.3, height: isSized ? height : page.y * 0.15)
    let margin = min(page.x, page.y) * 0.05
    let corner = InkVector(
      x: x ?? max(0, page.x - fitted.size.x - margin),
      y: y ?? max(0, page.y - fitted.size.y - margin))
    let end = corner + fitted.size
    guard end.x <= page.x + 0.5, end.y <= page.y + 0.5 else {
      let (needed, there) = (
        [end.x, end.y].map { InkPath.number($0) }, [page.x, page.y].map { InkPath.number($0) }
      )
      throw ServiceError.invalid(
        field: end.x > page.x + 0.5 ? "x" : "y",
        "puts the ink off the page: it would reach (\(needed[0]), \(needed[1])), and the page is \(there[0]) by \(there[1])"
      )
    }
    return (fitted, corner)
  }
}
