import GearbusMessaging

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

  /// `flags` are header lines that only say yes.
  func send(_ reply: ReplyMessage, to address: ReturnAddress, flags: [String]) {
    func header(id: String?, _ flags: [String]) -> [UInt8] {
      var header = HeaderFrame(subject: reply.status.rawValue, id: id)
      for flag in flags { header.headers[lowerCased: flag] = "1" }
      return header.encoded
    }
    var envelope = [[UInt8]]()
    var flags = flags
    switch address {
    case .packed(let id) where reply.attachments.isEmpty && reply.body.count <= Pack.bodyLimit:
      if pack.count == 0 { loop.beforePolling { self.flush() } }
      pack.append(
        id: id,
        header: reply.status == .ok && flags.isEmpty ? Self.okHeader : header(id: nil, flags),
        body: reply.body)
      if pack.isFull { flush() }
      return
    case .packed:
      envelope = [routingID, []]
    case .plain(let frames, _, let offersPacks):
      envelope = frames
      if offersPacks { flags.append(Pack.offer) }
    }
    let bytes = reply.attachments.reduce(reply.body.count) { $0 + $1.count }
    guard bytes <= ReplyBacklog.uncountedBytes || !isStalled else {
      let error = ServiceError(
        .unavailable, "The reply was dropped: this connection has not read its earlier ones.")
      return send(ReplyMessage(error), to: address, flags: flags)
    }
    socket.send(
      envelope + [header(id: address.id, flags), reply.body], attachments: reply.attachments,
      reservation: backlog.add(bytes, for: routingID))
  }

  private func flush() {
    guard let frame = pack.take() else { return }
    socket.send([routingID, frame], reservation: backlog.add(frame.count, for: routingID))
  }
}
