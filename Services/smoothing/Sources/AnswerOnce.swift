import Foundation
import GearbusInkWork
import GearbusServiceHost

extension OneCall {
  /// Does this process's whole job, if it was started for one call.
  package static func answerIfAsked() {
    guard CommandLine.arguments.dropFirst() == [flag] else { return }
    let answer: OneCall
    do {
      let call = try OneCall(
        parsing: Files.read(descriptor: STDIN_FILENO, named: "standard input", limit: byteLimit))
      let job = InkJob(attachments: [call.attachment])
      let response =
        try call.subject == SignFile.route.name
        ? job.sign(call.request()) : job.draw(call.request())
      answer = OneCall(
        subject: Status.ok.rawValue, body: try JSON.encode(response.reply),
        attachment: response.attachments[0])
    } catch {
      let reply = ReplyMessage(error as? ServiceError ?? ServiceError(.internal, "\(error)"))
      answer = OneCall(subject: reply.status.rawValue, body: reply.body, attachment: Data())
    }
    exit(Files.write(answer.bytes, descriptor: STDOUT_FILENO) ? 0 : 1)
  }

  private func request<Request: ServiceRequest>() throws -> Request {
    let request = try JSON.decode(Request.self, from: body)
    try request.validate()
    return request
  }
}
