import Foundation
import GearbusMessaging

/// A ROUTER socket's message, taken apart.
struct RoutedMessage {
  /// The frames up to and with the empty delimiter, which go back in front of the reply.
  let envelope: [[UInt8]]
  let header: HeaderFrame
  private let message: Socket.Message
  private let headerIndex: Int?

  init(_ message: Socket.Message) {
    self.message = message
    let frames = message.frames
    headerIndex = frames.firstIndex(where: \.isEmpty).map { $0 + 1 }
    envelope = headerIndex.map { Array(frames[..<$0]) } ?? frames.prefix(1) + [[]]
    header = HeaderFrame(parsing: frames.dropFirst(headerIndex ?? 1).first ?? [])
  }

  var bytes: Int { message.bytes }

  func request(at now: MonotonicTime) throws(ServiceError) -> IncomingRequest {
    guard message.bytes <= Limits.messageBytes + 4096 else {
      throw .tooLarge("request", bytes: message.bytes)
    }
    guard let headerIndex else {
      throw ServiceError(.invalid, "A request must start with an empty delimiter frame.")
    }
    if let fault = header.fault { throw fault }
    guard !message.isTruncated else {
      throw ServiceError(.tooLarge, "The request has more than \(Limits.attachments) attachments.")
    }
    guard headerIndex + 1 < message.frames.count else {
      throw ServiceError(.invalid, "The request has no body frame after its header. Send {}.")
    }
    let request = RequestMessage(
      operation: header.subject, headers: header.headers, body: message.frames[headerIndex + 1],
      attachments: message.frames[(headerIndex + 2)...].map { Data($0) })
    try checkMessageSize(
      header: message.frames[headerIndex].count, body: request.body,
      attachments: request.attachments, of: "request")

    return IncomingRequest(
      message: request, deadline: now.deadline(afterMilliseconds: header.timeoutMilliseconds),
      peerKey: message.peerKey,
      peerAddress: message.peerAddress)
  }
}
