import Foundation
import GearbusInkWork
import GearbusServiceHost

// Pictures without a room. `OneCall` says why another program makes some of them.
extension InkJob {
  func drawLocally(_ request: DrawInk) throws -> Response<Drawn> {
    try drawText(request) ?? askSibling(request)
  }

  func askSibling(_ request: some ServiceRequest) throws -> Response<Drawn> {
    let process = Process()
    let input = Pipe()
    let output = Pipe()
    process.executableURL = URL(filePath: try Places.sibling("gear-smoothing"))
    process.arguments = [OneCall.flag]
    process.standardInput = input
    process.standardOutput = output
    try process.run()
    let call = OneCall(
      subject: request.operation, body: try JSON.encode(request),
      attachment: attachments.first ?? Data())
    Files.write(call.bytes, descriptor: input.fileHandleForWriting.fileDescriptor)
    try input.fileHandleForWriting.close()
    let answer = try OneCall(
      parsing: Files.read(
        descriptor: output.fileHandleForReading.fileDescriptor, named: "the picture",
        limit: OneCall.byteLimit))
    if let error = ReplyMessage(
      status: Status(rawValue: answer.subject) ?? .internal, body: answer.body
    ).error {
      throw error
    }
    return Response(
      try JSON.decode(Drawn.self, from: answer.body), attachments: [answer.attachment])
  }
}
