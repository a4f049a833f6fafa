import GearbusServiceHost
import GearbusZeroMQ

/// One ZeroMQ port that passes public calls on, for clients that cannot see the room's inner
/// addresses. It stands as their registry, and as every service's only instance.
struct Relay: Sendable {
  let notice: RelayNotice
  private let server: BusServer

  init(listeningOn endpoint: String, catalog: ServiceCatalog, settings: GatewaySettings)
    async throws
  {
    guard let transport = catalog.client.transport as? ZeroMQTransport else {
      throw ServiceError(.invalid, "GEAR_RELAY needs a gateway that runs on the real bus.")
    }
    guard let port = settings.publicRelayPort ?? WebAddress(endpoint, schemes: "tcp")?.port else {
      throw ServiceError(
        .invalid, "GEAR_RELAY must look like tcp://0.0.0.0:7411, not \(endpoint.quoted).")
    }
    let key = transport.publicKey
    let own = "tcp://\(settings.publicAddress?.bracketedHost ?? "127.0.0.1"):\(port)"
    notice = RelayNotice(relayPort: port, relayKey: key, version: gearbusVersion)
    server = try await transport.listen(on: endpoint) { incoming in
      do {
        var message = incoming.message
        // Who is calling is the gateway's to say. With this header the call has none of its rights.
        message.headers[Keyring.claimHeader] = nil
        message.headers["caller-address"] = incoming.peerAddress ?? "unknown"
        // A client gives its registry less time than it can take to gather the descriptions.
        let isResolve = message.operation == Resolve.route.name
        let effect = isResolve ? .read : try await catalog.operation(message.operation).effect
        let isRepeatable = effect == .read || message.headers.idempotencyKey != nil
        let reply = try await transport.send(
          message, Delivery(deadline: incoming.deadline, isRepeatable: isRepeatable))
        return isResolve && reply.status == .ok
          ? try reply.withOnlyInstance(at: own, key: key) : reply
      } catch {
        return ReplyMessage(error as? ServiceError ?? .timedOut(incoming.message.operation))
      }
    }
  }

  func stop() async { await server.drain(within: .seconds(1)) {} }
}

extension ReplyMessage {
  fileprivate func withOnlyInstance(at endpoint: String, key: String) throws -> ReplyMessage {
    var reply = try JSON.decode(Resolve.Reply.self, from: body)
    reply.instances = Dictionary(reply.instances.map { ($0.service, $0.version) }) { $1 }.sorted(
      by: <
    ).map {
      ServiceInstance(
        id: "\($0)-relay", service: $0, endpoint: endpoint, publicKey: key, version: $1)
    }
    return ReplyMessage(status: .ok, body: try JSON.encode(reply))
  }
}
