/// HTML in which whatever is interpolated is text, unless it is `HTML` itself.
package struct HTML: ExpressibleByStringInterpolation, Sendable {
  package struct StringInterpolation: StringInterpolationProtocol {
    fileprivate var markup = ""

    package init(literalCapacity: Int, interpolationCount: Int) {}
    package mutating func appendLiteral(_ literal: String) { markup += literal }
    package mutating func appendInterpolation(_ text: some CustomStringConvertible) {
      markup += text.description.markupEscaped
    }
    package mutating func appendInterpolation(_ part: HTML?) { markup += part?.markup ?? "" }
    package mutating func appendInterpolation(each parts: [HTML]) {
      markup += parts.map(\.markup).joined(separator: "\n")
    }
  }

  package let markup: String

  package init(stringLiteral markup: String) { self.markup = markup }
  package init(stringInterpolation: StringInterpolation) { markup = stringInterpolation.markup }

  /// A whole page in the gateway's style.
  package static func page(title: String, _ body: HTML) -> HTML {
    """
    <!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="robots" content="noindex">
    <title>\(title)</title>
    <link rel="icon" href="/assets/icon.svg">
    <link rel="stylesheet" href="/assets/base.css">
    </head>
    <body>
    <main class="sheet">
    <h1 dir="auto">\(title)</h1>
    \(body)
    </main>
    </body>
    </html>
    """
  }
}
