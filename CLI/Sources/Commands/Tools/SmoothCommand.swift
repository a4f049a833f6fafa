import GearbusInk
import GearbusServiceHost

extension Command {
  static let smooth = Command(
    "smooth", ["[FILE]"], summary: "Smooth pen strokes",
    details: """
      Reads one {"strokes": [[[x, y, t?, pressure?], ...], ...]} a line, from standard input without
      FILE, and writes one result a line. It uses the room's smoothing service if you are signed in
      to one, and otherwise works by itself.
      """,
    options: [
      Option("method", "classic", help: "how to smooth"),
      Option("tolerance", "PX", help: "how far a dropped point may lie (default: 2)"),
      Option("format", "paths|svg", help: "{\"paths\": [...]} or an SVG picture (default: paths)"),
    ],
    example: "gear smooth signature.json --format svg > signature.svg"
  ) { arguments in
    var request = try Smooth(
      strokes: [], method: arguments.choice("method"),
      tolerance: arguments.number("tolerance", in: 0.0...1000))
    let (format, path) = (
      try arguments.choice("format", among: ["paths", "svg"]), arguments.operands.first ?? "-"
    )
    let client = Places.configuration == nil ? nil : try await Session(arguments).client
    for drawing in try Drawings.read(path) {
      request.strokes = try Drawings.decode(drawing, of: path)
      try Drawings.naming(line: drawing.line, of: path) { try request.validate() }
      let reply =
        if let client, client.headers.token != nil { try await client.call(request) } else {
          request.perform()
        }
      Terminal.write(
        (format == "svg" ? Array(picture(of: reply.paths).utf8) : try JSON.encode(reply)) + [10])
    }
  }

  private static func picture(of svgPaths: [String]) -> String {
    let (paths, margin) = (svgPaths.compactMap(InkPath.init(svg:)), InkVector(x: 2, y: 2))
    let (low, high) = InkPath.bounds(of: paths) ?? (margin, margin)
    let (origin, size) = (low - margin, high - low + margin * 2)
    let box = [origin.x, origin.y, size.x, size.y].map(InkPath.number)
    return """
      <svg xmlns="http://www.w3.org/2000/svg" viewBox="\(box.joined(separator: " "))" width="\(box[2])" \
      height="\(box[3])" fill="none" stroke="black" stroke-width="2" stroke-linecap="round" \
      stroke-linejoin="round">\(paths.map { "<path d=\"\($0.svg)\"/>" }.joined())</svg>
      """
  }
}
