import Foundation
import GearbusInk
import GearbusInkWork
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusSmoothing

/// What `gear-smoothing --once` answers.
@Suite struct OneCallTests {
  private let line = [[InkPoint(x: 0, y: 0), InkPoint(x: 100, y: 50)]]

  private func answer<Request: ServiceRequest>(to request: Request, on file: Data = Data()) throws
    -> OneCall
  {
    let call = OneCall(
      subject: Request.route.name, body: try JSON.encode(request), attachment: file)
    return try OneCall(parsing: Data(OneCall.answer { Data(call.bytes) }.bytes))
  }

  private func page() throws -> Data {
    try answer(to: DrawInk(strokes: line, format: .png, width: 400, height: 300)).attachment
  }

  @Test func aPictureThatItDrewCanBeSignedThroughIt() throws {
    let page = try page()
    let signed = try answer(to: SignFile(strokes: line), on: page)
    let drawn = try JSON.decode(Drawn.self, from: signed.body)
    #expect(signed.subject == "ok" && drawn.contentType == "image/png")
    #expect([drawn.width, drawn.height] == [400, 300])
    #expect(signed.attachment.dropFirst().starts(with: "PNG".utf8) && signed.attachment != page)
  }

  @Test func aRefusalIsAnAnswerWithItsStatusAndField() throws {
    for (request, field) in [
      (SignFile(strokes: line, x: 390, width: 20), "x"),
      (SignFile(strokes: line, y: 295, height: 20), "y"), (SignFile(strokes: []), "strokes"),
      (SignFile(strokes: line, width: -1), "width"),
    ] {
      let refusal = try answer(to: request, on: page())
      let body = try JSON.decode(JSONValue.self, from: refusal.body)
      #expect(refusal.subject == "invalid" && refusal.attachment.isEmpty)
      #expect(body["details"]?["field"]?.string == field)
    }
  }

  @Test func aCallThatIsCutShortIsAnswered() {
    #expect(OneCall.answer { Data("smoothing.draw\n{".utf8) }.subject == "internal")
  }
}
