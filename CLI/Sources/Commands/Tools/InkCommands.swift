import Foundation
import GearbusInk
import GearbusInkWork
import GearbusServiceHost

extension Command {
  private static let inkHelp = """
    Ink is JSON, one {"strokes": [[[x, y, t?, pressure?], ...], ...]} a line or what signature_pad's
    toData() gives; or CSV with the columns x, y and perhaps t, pressure and stroke; or packed ink.
    It uses the room's smoothing service if you are signed in to one, and otherwise works by itself.
    """
  private static let tolerance = Option(
    "tolerance", "PX", help: "how far the result may lie from a point (default: 2)")
  private static let penOptions = [
    Option("pen-width", "PX", help: "in the ink's own pixels (default: 2.5)"),
    Option("color", "COLOR", help: "#rrggbb, black, blue or red (default: black)"),
    Option(
      "variation", "0..1",
      help: "how much pressure, or else speed, changes the width (default: 0.5)"),
  ]

  static let smooth = Command(
    "smooth", ["[FILE]"], summary: "Smooth pen strokes, or draw them",
    details:
      "Reads standard input without FILE, and writes one result a line. A PNG or PDF is of one drawing.\n\(inkHelp)",
    options: [
      Option(
        "method", "fit|classic",
        help: "curves that never stray, or simplify and then a spline (default: fit)"), tolerance,
      Option(
        "format", "paths|svg|png|pdf|points",
        help:
          "{\"paths\": [...]}, a picture, or points along the curves (default: by --output, else paths)"
      ),
      Option("output", "FILE", help: "where to save it (default: standard output)"),
      Option("line", "N", help: "only the drawing on this line"),
      Option("steps", "N", help: "for classic: lines to a span (default: 4)"),
      Option("simplifier", "rdp|lang", help: "for classic (default: rdp)"),
      Option("spline", "uniform|centripetal", help: "for classic (default: uniform)"),
    ] + penOptions + [
      Option("trim", help: "cut the picture to the ink"),
      Option("width", "PX", help: "fit the picture to this width"),
      Option("height", "PX", help: "fit it to this height"),
      Option("scale", "N", help: "multiply its size"),
      Option("transparent", help: "leave out the white ground"),
    ],
    example: "gear smooth signature.json --trim --scale 3 --output signature.png"
  ) { invocation in
    let plain = try Smooth(
      method: invocation.choice("method"),
      tolerance: invocation.number("tolerance", in: 0.0...1000),
      steps: invocation.number("steps", in: 1...32),
      simplifier: invocation.choice("simplifier"), spline: invocation.choice("spline"))
    let formats = DrawInk.Format.known.map(\.name)
    let name =
      try invocation.choice("format", among: ["paths"] + formats)
      ?? formats.first { invocation["output"]?.lowercased().hasSuffix(".\($0)") == true }
    guard let format = DrawInk.Format.known.first(where: { $0.name == name }) else {
      if let option =
        (penOptions.map(\.name) + ["trim", "width", "height", "scale", "transparent"]).first(
          where: invocation.has)
      {
        throw UsageError("--\(option) is for a picture. Give --format too.")
      }
      return try await each(plain, invocation, InkJob.smooth) {
        Data(try JSON.encode($0.reply) + [10])
      }
    }
    let isBinary = format == .png || format == .pdf
    guard !isBinary || invocation["output"] ?? "-" != "-" || !invocation.terminal.output.isTerminal
    else {
      throw UsageError("A \(format) is not for the terminal. Give --output FILE.")
    }
    let request = try DrawInk(
      format: format, pen: pen(invocation), trim: invocation.has("trim"),
      width: invocation.number("width", in: 1...DrawInk.sideLimit),
      height: invocation.number("height", in: 1...DrawInk.sideLimit),
      scale: invocation.number("scale", in: 0.001...100),
      transparent: invocation.has("transparent"),
      method: plain.method, tolerance: plain.tolerance, steps: plain.steps,
      simplifier: plain.simplifier, spline: plain.spline)
    let draw: InkRunner.Local<DrawInk> = { job in
      { try job.drawText($0) ?? job.drawInSubprocess($0, environment: invocation.environment) }
    }
    try await each(request, invocation, isSingle: isBinary, draw) {
      $0.attachments.first ?? Data()
    }
  }

  static let simplify = Command(
    "simplify", ["[FILE]"], summary: "Drop the points that add nothing to a stroke",
    details: inkHelp,
    options: [
      Option("method", "rdp|lang", help: "Ramer-Douglas-Peucker or Lang (default: rdp)"), tolerance,
      Option("output", "FILE", help: "where to save it (default: standard output)"),
      Option("line", "N", help: "only the drawing on this line"),
    ],
    example: "gear simplify signature.json --tolerance 1"
  ) { invocation in
    let request = try Simplify(
      method: invocation.choice("method"), tolerance: invocation.number("tolerance", in: 0.0...1000)
    )
    try await each(request, invocation, InkJob.simplify) { Data(try JSON.encode($0.reply) + [10]) }
  }

  static let sign = Command(
    "sign", ["FILE"], summary: "Stamp ink onto a picture, or onto a page of a PDF",
    details: """
      FILE is a PNG, a JPEG or a PDF, and is not changed. The ink is fitted into a box, measured from the
      top left in pixels or points; what is left out puts it at the lower right. A JPEG is compressed
      again, unless --output ends in .png.
      \(inkHelp)
      """,
    options: Option.signing + [
      Option("output", "FILE", help: "where to save it, or - (default: NAME-signed beside FILE)"),
      Option("page", "N", help: "of a PDF (default: the last)"),
      Option("x", "N", help: "the box's left edge"), Option("y", "N", help: "its top edge"),
      Option("width", "N", help: "its width"), Option("height", "N", help: "its height"),
    ] + penOptions,
    example: "gear sign contract.pdf --signature signature.json --page 2 --x 72 --y 640 --width 180"
  ) { invocation in
    _ = try invocation.require("signature")
    let path = invocation.operands[0]
    let url = URL(filePath: invocation.operands[0])
    let beside =
      url.pathExtension.isEmpty
      ? path + "-signed"
      : "\(path.dropLast(url.pathExtension.count + 1))-signed.\(url.pathExtension)"
    let output = invocation["output"] ?? (path == "-" ? "-" : beside)
    let request = try SignFile(
      strokes: invocation.signature()?.strokes, pen: pen(invocation),
      page: invocation.number("page", in: 1...1_000_000), x: invocation.number("x", in: 0.0...1e6),
      y: invocation.number("y", in: 0.0...1e6), width: invocation.number("width", in: 1.0...1e6),
      height: invocation.number("height", in: 1.0...1e6),
      lossless: output.lowercased().hasSuffix(".png"))
    let file = try invocation.terminal.read(path, limit: 256 << 20)
    let signed = try await InkRunner(invocation).run(request, attachments: [file]) { job in
      { try job.drawInSubprocess($0, environment: invocation.environment) }
    }
    try invocation.terminal.save(signed.attachments.first ?? Data(), to: output)
    if output != "-" { try invocation.terminal.print("Saved \(output).") }
  }

  private static func pen(_ invocation: Invocation) throws -> PenStyle {
    try PenStyle(
      width: invocation.number("pen-width", in: 0.01...1000), color: invocation["color"],
      variation: invocation.number("variation", in: 0.0...1))
  }

  /// Carries a request out for each drawing in the input, and writes what comes of it.
  private static func each<Request: InkRequest>(
    _ request: Request, _ invocation: Invocation, isSingle: Bool = false,
    _ locally: InkRunner.Local<Request>,
    bytes: (Response<Request.Reply>) throws -> Data
  ) async throws {
    try request.validate()
    let path = invocation.operands.first ?? "-"
    let runner = try await InkRunner(invocation)
    var request = request
    var collected = Data()
    for drawing in try invocation.drawings(in: path, isSingle: isSingle) {
      request.strokes = try drawing.strokes()
      do {
        let result = try await bytes(runner.run(request, locally: locally))
        if invocation["output"] ?? "-" == "-" {
          try invocation.terminal.write(Array(result))
        } else {
          collected += result
        }
      } catch let error as ServiceError where error.status == .invalid || error.status == .tooLarge
      {
        throw drawing.locating(error)
      }
    }
    if let output = invocation["output"], output != "-" {
      try invocation.terminal.save(collected, to: output)
    }
  }
}
