import Foundation
import GearbusInkWork
import GearbusServiceHost

extension OneCall {
  /// Does this process's whole job, if it was started for one call.
  package static func answerIfAsked() {
    guard CommandLine.arguments.dropFirst() == [flag] else { return }
    let answer = answer {
      try Files.read(descriptor: STDIN_FILENO, named: "standard input", limit: byteLimit)
    }
    exit(Files.write(answer.bytes, descriptor: STDOUT_FILENO) ? 0 : 1)
  }

  /// A failure, even to read the call, is an answer too.
  static func answer(to input: () throws -> Data) -> OneCall {
    do {
      let call = try OneCall(parsing: input())
      let job = InkJob(attachments: [call.attachment])
      let response =
        try call.subject == SignFile.route.name
        ? job.sign(call.request()) : job.draw(call.request())
      return OneCall(
        subject: Status.ok.rawValue, body: try JSON.encode(response.reply),
        attachment: response.attachments[0])
    } catch {
      let reply = ReplyMessage(error as? ServiceError ?? ServiceError(.internal, "\(error)"))
      return OneCall(subject: reply.status.rawValue, body: reply.body, attachment: Data())
    }
  }

  private func request<Request: ServiceRequest>() throws -> Request {
    let request = try JSON.decode(Request.self, from: body)
    try request.validate()
    return request
  }
}
