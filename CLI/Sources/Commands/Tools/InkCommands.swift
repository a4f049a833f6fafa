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
  ) { arguments in
    let plain = try Smooth(
      method: arguments.choice("method"), tolerance: arguments.number("tolerance", in: 0.0...1000),
      steps: arguments.number("steps", in: 1...32),
      simplifier: arguments.choice("simplifier"), spline: arguments.choice("spline"))
    let formats = DrawInk.Format.known.map(\.name)
    let name =
      try arguments.choice("format", among: ["paths"] + formats)
      ?? formats.first { arguments["output"]?.lowercased().hasSuffix(".\($0)") == true }
    guard let format = DrawInk.Format.known.first(where: { $0.name == name }) else {
      if let option =
        (penOptions.map(\.name) + ["trim", "width", "height", "scale", "transparent"]).first(
          where: arguments.has)
      {
        throw UsageError("--\(option) is for a picture. Give --format too.")
      }
      return try await each(plain, arguments, InkJob.smooth) {
        Data(try JSON.encode($0.reply) + [10])
      }
    }
    let isBinary = format == .png || format == .pdf
    guard !isBinary || arguments["output"] ?? "-" != "-" || isatty(STDOUT_FILENO) != 1 else {
      throw UsageError("A \(format) is not for the terminal. Give --output FILE.")
    }
    let request = try DrawInk(
      format: format, pen: pen(arguments), trim: arguments.has("trim"),
      width: arguments.number("width", in: 1...DrawInk.sideLimit),
      height: arguments.number("height", in: 1...DrawInk.sideLimit),
      scale: arguments.number("scale", in: 0.001...100), transparent: arguments.has("transparent"),
      method: plain.method, tolerance: plain.tolerance, steps: plain.steps,
      simplifier: plain.simplifier, spline: plain.spline)
    try await each(request, arguments, isSingle: isBinary, InkJob.drawLocally) {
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
  ) { arguments in
    let request = try Simplify(
      method: arguments.choice("method"), tolerance: arguments.number("tolerance", in: 0.0...1000))
    try await each(request, arguments, InkJob.simplify) { Data(try JSON.encode($0.reply) + [10]) }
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
  ) { arguments in
    _ = try arguments.require("signature")
    let path = arguments.operands[0]
    let url = URL(filePath: arguments.operands[0])
    let beside =
      url.pathExtension.isEmpty
      ? path + "-signed"
      : "\(path.dropLast(url.pathExtension.count + 1))-signed.\(url.pathExtension)"
    let output = arguments["output"] ?? (path == "-" ? "-" : beside)
    let request = try SignFile(
      strokes: Drawings.signature(arguments)?.strokes, pen: pen(arguments),
      page: arguments.number("page", in: 1...1_000_000), x: arguments.number("x", in: 0.0...1e6),
      y: arguments.number("y", in: 0.0...1e6), width: arguments.number("width", in: 1.0...1e6),
      height: arguments.number("height", in: 1.0...1e6),
      lossless: output.lowercased().hasSuffix(".png"))
    let signed = try await perform(
      request, attachments: [Terminal.input(path, limit: 256 << 20)], on: room(arguments),
      InkJob.askSibling)
    try Terminal.output(signed.attachments.first ?? Data(), to: output)
    if output != "-" { Terminal.print("Saved \(output).") }
  }

  private typealias Work<Request: InkRequest> = (InkJob) -> (Request) throws -> Response<
    Request.Reply
  >

  private static func pen(_ arguments: Arguments) throws -> PenStyle {
    try PenStyle(
      width: arguments.number("pen-width", in: 0.01...1000), color: arguments["color"],
      variation: arguments.number("variation", in: 0.0...1))
  }

  /// Nil when there is no room to ask.
  private static func room(_ arguments: Arguments) async throws -> ServiceClient? {
    let client = Places.configuration == nil ? nil : try await Session(arguments).client
    return client?.headers.token == nil ? nil : client
  }

  /// Carries a request out for each drawing in the input, and writes what comes of it.
  private static func each<Request: InkRequest>(
    _ request: Request, _ arguments: Arguments, isSingle: Bool = false, _ work: Work<Request>,
    bytes: (Response<Request.Reply>) throws -> Data
  ) async throws {
    try request.validate()
    let path = arguments.operands.first ?? "-"
    let client = try await room(arguments)
    var request = request
    var collected = Data()
    for drawing in try Drawings.read(
      path, line: arguments.number("line", in: 1...100_000_000), isSingle: isSingle)
    {
      request.strokes = try drawing.strokes()
      do {
        let result = try await bytes(perform(request, attachments: [], on: client, work))
        if arguments["output"] ?? "-" == "-" {
          Terminal.write(Array(result))
        } else {
          collected += result
        }
      } catch let error as ServiceError where error.status == .invalid || error.status == .tooLarge
      {
        throw drawing.placing(error)
      }
    }
    if let output = arguments["output"], output != "-" {
      try Terminal.output(collected, to: output)
    }
  }

  private static func perform<Request: InkRequest>(
    _ request: Request, attachments: [Data], on client: ServiceClient?, _ work: Work<Request>
  ) async throws -> Response<Request.Reply> {
    try request.validate()
    // What is this large would not fit in a message, there or back.
    let isLarge =
      (request.strokes ?? []).reduce(0) { $0 + $1.count } > 50_000
      || attachments.contains { $0.count > Limits.messageBytes / 4 }
    guard let client, !isLarge else { return try work(InkJob(attachments: attachments))(request) }
    return try await client.send(request, attachments: attachments)
  }
}
