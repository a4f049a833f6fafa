import Foundation
import GearbusContracts
import GearbusDrawing
import GearbusInk
import GearbusInkWork
import GearbusMessaging

extension InkJob {
  func draw(_ request: DrawInk) throws -> Response<Drawn> {
    if let text = try drawText(request) { return text }
    let picture = try picture(for: request)
    let isTransparent = request.transparent ?? true
    guard request.format == .pdf else {
      let (width, height) = try Self.pixels(of: picture)
      let file = try InkRenderer.png(
        picture, isTransparent: isTransparent, isCancelled: isCancelled)
      return Response(
        Drawn(contentType: "image/png", width: width, height: height), attachments: [file])
    }
    // cairo's coordinates end at 2^23.
    guard max(picture.size.x, picture.size.y) < 8_000_000 else {
      throw ServiceError(.tooLarge, field: "scale", "makes the page larger than 8,000,000 points")
    }
    let canvas = PDFCanvas(
      width: picture.size.x, height: picture.size.y, title: "Ink", created: .now, fonts: nil)
    if !isTransparent { canvas.paintWhite() }
    canvas.draw(picture, x: 0, y: 0)
    return Response(
      Drawn(contentType: "application/pdf", width: picture.size.x, height: picture.size.y),
      attachments: [try canvas.finish()])
  }

  func sign(_ request: SignFile) throws -> Response<Drawn> {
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
      let needed = [end.x, end.y].map { InkPath.number($0) }
      let there = [page.x, page.y].map { InkPath.number($0) }
      throw ServiceError.invalid(
        field: end.x > page.x + 0.5 ? "x" : "y",
        "puts the ink off the page: it would reach (\(needed[0]), \(needed[1])), and the page is \(there[0]) by \(there[1])"
      )
    }
    return (fitted, corner)
  }
}
