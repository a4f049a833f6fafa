import GearbusMessaging

/// Where a reply goes, and in which form.
enum ReturnAddress {
  /// The frames up to and with the empty delimiter, and the request's `id` line.
  case plain(envelope: [[UInt8]], id: String?, offersPacks: Bool)
  case packed(id: Int64)

  var id: String? {
    switch self {
    case .plain(_, let id, _): id
    case .packed(let id): String(id)
    }
  }
}

/// One client of a server, for as long as it has calls there. For the loop's leader.
final class ClientConnection {
  private static let okHeader = HeaderFrame(subject: Status.ok.rawValue).encoded

  let routingID: [UInt8]
  var calls = 0
  private let socket: Socket
  private let backlog: ReplyBacklog
  private let loop: EventLoop
  private var pack = Pack()

  init(routingID: [UInt8], socket: Socket, backlog: ReplyBacklog, loop: EventLoop) {
    self.routingID = routingID
    self.socket = socket
    self.backlog = backlog
    self.loop = loop
  }

  /// Whether it has so much unread that it should get no more.
  var isStalled: Bool { backlog.isFull(for: routingID) }

  /// `marks` are header lines that only say yes.
  func send(_ reply: ReplyMessage, to address: ReturnAddress, marks: [String]) {
    func header(id: String?, _ marks: [String]) -> [UInt8] {
      var header = HeaderFrame(subject: reply.status.rawValue, id: id)
      for mark in marks { header.headers[lowerCased: mark] = "1" }
      return header.encoded
    }
    var envelope = [[UInt8]]()
    var marks = marks
    switch address {
    case .packed(let id) where reply.attachments.isEmpty && reply.body.count <= Pack.bodyLimit:
      if pack.count == 0 { loop.beforePolling { self.flush() } }
      pack.append(
        id: id,
        header: reply.status == .ok && marks.isEmpty ? Self.okHeader : header(id: nil, marks),
        body: reply.body)
      if pack.isFull { flush() }
      return
    case .packed:
      envelope = [routingID, []]
    case .plain(let frames, _, let offersPacks):
      envelope = frames
      if offersPacks { marks.append(Pack.offer) }
    }
    let bytes = reply.attachments.reduce(reply.body.count) { $0 + $1.count }
    guard bytes <= ReplyBacklog.uncountedBytes || !isStalled else {
      let error = ServiceError(
        .unavailable, "The reply was dropped: this connection has not read its earlier ones.")
      return send(ReplyMessage(error), to: address, marks: marks)
    }
    socket.send(
      envelope + [header(id: address.id, marks), reply.body], attachments: reply.attachments,
      receipt: backlog.add(bytes, for: routingID))
  }

  private func flush() {
    guard let frame = pack.take() else { return }
    socket.send([routingID, frame], receipt: backlog.add(frame.count, for: routingID))
  }
}
