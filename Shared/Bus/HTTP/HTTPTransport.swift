import Foundation
@_exported import GearbusBusClient

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// Calls a room through its gateway, for an app that has no ZeroMQ.
///
///     let client = ServiceClient(transport: HTTPTransport(address: URL(string: "https://gear.example.edu")!))
public struct HTTPTransport: Transport {
  private struct Failure: Decodable {
    var status: Status
  }

  /// Tries of a call that may be repeated, when the gateway cannot be reached.
  private static let attempts = 3

  private let address: URL
  private let session: URLSession

  /// `address` is the gateway's, such as `https://gear.example.edu`.
  /// Give a session of your own to trust a room's local authority, or to set a proxy.
  public init(address: URL, session: URLSession = URLSession(configuration: .ephemeral)) {
    self.address = address
    self.session = session
  }

  /// Posts a request to the gateway. A repeatable one is tried three times if the gateway cannot be
  /// reached, or until its deadline if it waits for the service.
  public func send(_ message: RequestMessage, _ delivery: Delivery) async throws -> ReplyMessage {
    var message = message
    var attempt = 0
    while true {
      attempt += 1
      let triesUntilDeadline = delivery.waitsForService && delivery.isRepeatable
      do {
        let reply = try await exchange(message, until: delivery.deadline)
        guard triesUntilDeadline, reply.error?.details["service"] != nil,
          reply.status == .unavailable
        else {
          return reply
        }
      } catch let error as URLError {
        try Task.checkCancellation()
        guard error.code != .timedOut else { throw ServiceError.timedOut(message.operation) }
        guard triesUntilDeadline || (delivery.isRepeatable && attempt < Self.attempts) else {
          throw ServiceError(
            .unavailable,
            "The gateway at \(address) does not answer: \(error.localizedDescription)",
            details: ["service": "gateway"])
        }
      }
      message.headers.isRepeat = true
      try await Task.sleep(
        for: min(delivery.deadline - .now, .milliseconds(.random(in: 50...150) * min(attempt, 10))))
    }
  }

  private func exchange(_ message: RequestMessage, until deadline: MonotonicTime) async throws
    -> ReplyMessage
  {
    let left = deadline - .now
    guard left > .zero else { throw ServiceError.timedOut(message.operation) }
    var request = URLRequest(
      url: address.appendingPathComponent("api/v1/\(message.operation)"),
      timeoutInterval: left / .seconds(1) + 1)
    request.httpMethod = "POST"
    request.httpShouldHandleCookies = false
    request.httpBody = Data(
      MessageFrames.pack(body: message.body, attachments: message.attachments))
    request.allHTTPHeaderFields = [
      "Content-Type": MessageFrames.contentType, "Accept": MessageFrames.contentType,
      "Gearbus-Timeout-Ms": String(max(1, left.wholeMilliseconds)),
      "Authorization": message.headers.token.map { "Bearer \($0)" },
      "Idempotency-Key": message.headers.idempotencyKey,
      "Gearbus-Repeat": message.headers.isRepeat ? "1" : nil,
      "traceparent": message.headers.traceParent,
    ].compactMapValues(\.self)
    let (data, response) = try await session.data(for: request)
    let bytes = Array(data)
    let code = (response as? HTTPURLResponse)?.statusCode ?? 0
    if code == 200, response.mimeType == MessageFrames.contentType {
      let (body, attachments) = try MessageFrames.unpack(bytes)
      return ReplyMessage(status: .ok, body: body, attachments: attachments)
    }
    // Anything else is from a proxy or a network's sign-in page.
    guard let status = try? JSON.decode(Failure.self, from: bytes).status, status != .ok else {
      throw ServiceError(
        code == 413 ? .tooLarge : .unavailable,
        "\(address) answered with HTTP \(code), and not as a Gearbus gateway.")
    }
    return ReplyMessage(status: status, body: bytes)
  }
}
