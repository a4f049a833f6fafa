import GearbusBusContracts
import GearbusMessaging

/// All instances of one service, and the calls that wait for one. For the loop's leader.
final class ServicePool {
  /// How long a call waits for an instance, unless it asks to wait for its whole deadline.
  static let instanceWait = Duration.milliseconds(700)
  /// Calls that may wait for an instance or for room on one.
  static let waitingLimit = 16_384
  /// How old the list of instances may be while calls are made.
  private static let refreshInterval = Duration.seconds(1)
  private static let searchInterval = Duration.milliseconds(100)

  let service: String
  let loop: EventLoop
  let keys: CurveKeyPair
  /// An instance counts as hung when its answer to a heartbeat takes longer than this.
  let heartbeatTimeout: Duration
  /// Nil in the registries' own pool, whose members are configured.
  private let registries: ServicePool?
  private(set) var peers: [Peer] = []
  private var waiting: [PendingCall] = []
  /// Calls in the pause before a retry.
  private var awaitingRetry: [PendingCall] = []
  private var budget = RetryBudget()
  private var rotation = 0
  private var lastAsked = MonotonicTime.longAgo
  private var lastAnswered = MonotonicTime.longAgo
  private let timer = DeadlineTimer()

  init(
    service: String, loop: EventLoop, keys: CurveKeyPair, heartbeatTimeout: Duration,
    registries: ServicePool?
  ) {
    self.service = service
    self.loop = loop
    self.keys = keys
    self.heartbeatTimeout = heartbeatTimeout
    self.registries = registries
  }

  func add(endpoint: String, publicKey: String) throws {
    peers.append(try Peer(endpoint: endpoint, publicKey: publicKey, pool: self))
  }

  func submit(_ call: PendingCall) {
    let now = MonotonicTime.now
    guard !call.isFinished else { return }
    guard call.delivery.deadline > now else {
      return call.finish(.failure(ServiceError.timedOut(call.request.operation)))
    }
    if now - lastAsked > Self.refreshInterval { askRegistries(at: now) }
    if !dispatch(call, at: now) {
      guard waiting.count < Self.waitingLimit else {
        let message = "This client already has \(Self.waitingLimit) calls waiting for \(service)."
        return call.finish(.failure(ServiceError(.rateLimited, message)))
      }
      call.waitingSince = now
      waiting.append(call)
    }
    tick(by: min(call.delivery.deadline, now + Self.searchInterval))
  }

  /// Ends every call, for good.
  func close() {
    for call in waiting + awaitingRetry + peers.flatMap(\.calls.values) {
      call.abandon(ServiceError.closed)
    }
    // A peer holds its pool. A weak reference would make every retain of it slow.
    waiting = []
    peers = []
  }

  // MARK: What peers report

  func peerChanged() {
    guard !waiting.isEmpty else { return }
    let now = MonotonicTime.now
    let calls = waiting
    waiting = []
    var unsent: [PendingCall] = []
    for (index, call) in calls.enumerated() where !call.isFinished {
      guard peers.contains(where: { $0.isAlive && $0.hasRoom }) else {
        unsent += calls[index...]
        break
      }
      if call.delivery.deadline <= now || !dispatch(call, at: now) { unsent.append(call) }
    }
    waiting = unsent + waiting
  }

  func settle(_ call: PendingCall, with reply: ReplyMessage, from peer: Peer, wasStarted: Bool) {
    guard reply.status.isInDoubt || !wasStarted else {
      peer.breaker.noteSuccess()
      budget.noteSuccess()
      return call.finish(.success(reply))
    }
    let now = MonotonicTime.now
    peer.breaker.noteFailure(at: now)
    call.failedAt.append(ObjectIdentifier(peer))
    guard call.attempts < PendingCall.attemptLimit, !wasStarted || call.delivery.isRepeatable else {
      return call.finish(.success(reply))
    }
    // An instance that is stopping has sent the call away. That is no retry, and costs no budget.
    if !wasStarted, reply.status == .unavailable { return submit(call) }
    let hasAnother = peers.contains {
      isCandidate($0, for: call) && !call.failedAt.contains(ObjectIdentifier($0))
    }
    guard reply.status == .unavailable || !wasStarted, hasAnother, budget.spend() else {
      return call.finish(.success(reply))
    }
    let due = min(now + RetryBudget.pause(afterAttempt: call.attempts), call.delivery.deadline)
    if wasStarted { call.markAsRepeat() }
    awaitingRetry.append(call)
    loop.schedule(at: due) { [self] in
      awaitingRetry.removeAll { $0 === call }
      submit(call)
    }
  }

  /// Gives a call whose instance is gone to another.
  func reroute(_ call: PendingCall, lostBecause reason: String) {
    guard call.delivery.isRepeatable, call.attempts < PendingCall.attemptLimit else {
      let message = "The \(service) instance \(reason) during the call."
      return call.finish(.failure(ServiceError(.unavailable, message)))
    }
    call.markAsRepeat()
    submit(call)
  }

  // MARK: Choosing an instance

  private func isCandidate(_ peer: Peer, for call: PendingCall) -> Bool {
    peer.isAlive && (call.delivery.endpoint ?? peer.endpoint) == peer.endpoint
  }

  /// Sends to the instance with the fewest calls in flight. One that has failed this call, or
  /// whose breaker is open, is used only when there is no other: it may still serve this call.
  private func dispatch(_ call: PendingCall, at now: MonotonicTime) -> Bool {
    while true {
      rotation &+= 1
      var best: (peer: Peer, cost: Int)?
      for offset in peers.indices {
        let peer = peers[(offset + rotation) % peers.count]
        guard isCandidate(peer, for: call), peer.hasRoom else { continue }
        let cost =
          peer.calls.count + (peer.breaker.isOpen(at: now) ? 1 << 20 : 0)
          + (call.failedAt.contains(ObjectIdentifier(peer)) ? 1 << 21 : 0)
        if cost < best?.cost ?? .max { best = (peer, cost) }
      }
      guard let peer = best?.peer else { return false }
      if peer.send(call, at: now) { return true }
    }
  }

  // MARK: Time

  private func tick(by due: MonotonicTime) {
    timer.set(by: due, on: loop) { self.tick() }
  }

  private func tick() {
    let now = MonotonicTime.now
    for peer in peers { peer.tick(at: now) }
    peers.removeAll { peer in
      if peer.isRetired, peer.calls.isEmpty { peer.close() }
      return peer.isRetired && peer.calls.isEmpty
    }
    for call in waiting {
      // A call that only waits for room is not short of an instance.
      if peers.contains(where: { isCandidate($0, for: call) }) { call.waitingSince = now }
      if !call.delivery.waitsForService, now - call.waitingSince >= Self.instanceWait {
        call.finish(.failure(absence(at: now)))
      } else if call.delivery.deadline <= now {
        call.finish(.failure(ServiceError.timedOut(call.request.operation)))
      }
    }
    waiting.removeAll(where: \.isFinished)
    if !waiting.isEmpty, now - lastAsked >= Self.searchInterval { askRegistries(at: now) }
    guard !waiting.isEmpty || peers.contains(where: \.needsTicks) else { return }
    let deadlines = (waiting + peers.flatMap(\.calls.values)).map(\.delivery.deadline)
    tick(by: min(deadlines.min() ?? now + Self.searchInterval, now + Self.searchInterval))
  }

  private func absence(at now: MonotonicTime) -> ServiceError {
    if registries != nil, !peers.isEmpty || now - lastAnswered < Self.refreshInterval {
      return ServiceError(
        .unavailable, "No instance of the \(service) service is running.",
        details: ["service": .string(service)])
    }
    let places = (registries ?? self).peers.map(\.endpoint).joined(separator: " or ")
    return ServiceError(
      .unavailable,
      "No registry answers at \(places). Is it running, and is `registryKey` its key?",
      details: ["service": "registry"])
  }

  // MARK: Discovery

  /// Asks every registry, since an instance may be able to reach only some of them.
  private func askRegistries(at now: MonotonicTime) {
    lastAsked = now
    guard let registries, let body = try? JSON.encode(Resolve(service: service)) else { return }
    for registry in registries.peers {
      let call = PendingCall(
        RequestMessage(operation: Resolve.route.name, body: body),
        Delivery(deadline: now + Self.instanceWait, endpoint: registry.endpoint))
      call.completion = { [self, key = registry.publicKey, endpoint = registry.endpoint] result in
        guard var reply = try? JSON.decode(Resolve.Reply.self, from: result.get().body) else {
          return
        }
        // A relay names itself, and cannot know by which address it was reached.
        for (index, instance) in reply.instances.enumerated() where instance.publicKey == key {
          reply.instances[index].endpoint = endpoint
        }
        updatePeers(reply)
      }
      registries.submit(call)
    }
  }

  private func updatePeers(_ reply: Resolve.Reply) {
    let now = MonotonicTime.now
    lastAnswered = now
    for instance in reply.instances {
      func isSame(_ peer: Peer) -> Bool {
        peer.endpoint == instance.endpoint && peer.publicKey == instance.publicKey
      }
      if !peers.contains(where: isSame) {
        try? add(endpoint: instance.endpoint, publicKey: instance.publicKey)
      }
      guard let peer = peers.first(where: isSame) else { continue }
      peer.instance = instance.id
      peer.lastListed = now
      peer.isRetired = false
    }
    // One registry's silence about an instance counts only when the others have been silent too.
    if reply.complete {
      let allowance = registries?.peers.count == 1 ? .zero : Self.refreshInterval * 2
      for peer in peers where now - peer.lastListed > allowance { peer.isRetired = true }
    }
    peerChanged()
  }
}
