import Foundation
import GearbusInkWork
import GearbusServiceHost

/// Carries ink requests out: in the room's smoothing service if the user is signed in to one, and
/// otherwise on this machine.
struct InkRunner {
  /// How a request is carried out on this machine.
  typealias Local<Request: InkRequest> = (InkJob) -> (Request) throws -> Response<Request.Reply>

  private let client: ServiceClient?

  init(_ invocation: Invocation) async throws {
    let isConfigured = invocation.environment.configurationFile != nil
    let client = isConfigured ? try await Session(invocation).client : nil
    self.client = client?.headers.token == nil ? nil : client
  }

  func run<Request: InkRequest>(
    _ request: Request, attachments: [Data] = [], locally: Local<Request>
  ) async throws -> Response<Request.Reply> {
    try request.validate()
    // What is this large would not fit in a message, there or back.
    let isLarge =
      (request.strokes ?? []).reduce(0) { $0 + $1.count } > 50_000
      || attachments.contains { $0.count > Limits.messageBytes / 4 }
    guard let client, !isLarge else {
      return try locally(InkJob(attachments: attachments))(request)
    }
    return try await client.send(request, attachments: attachments)
  }
}

extension InkJob {
  /// Has `gear-smoothing` make a PNG or a PDF. `OneCall` says why `gear` does not.
  func drawInSubprocess(_ request: some ServiceRequest, environment: Environment) throws
    -> Response<Drawn>
  {
    let call = OneCall(
      subject: request.operation, body: try JSON.encode(request),
      attachment: attachments.first ?? Data())
    let program = try Program(besideGear: "gear-smoothing", environment: environment)
    let output = try program.run([OneCall.flag], input: .bytes(call.bytes)) {
      ServiceError(.internal, "The exchange with gear-smoothing was cut short: \($0).")
    }
    let answer = try OneCall(parsing: output)
    let reply = ReplyMessage(
      status: Status(rawValue: answer.subject) ?? .internal, body: answer.body)
    if let error = reply.error { throw error }
    return Response(
      try JSON.decode(Drawn.self, from: answer.body), attachments: [answer.attachment])
  }
}
