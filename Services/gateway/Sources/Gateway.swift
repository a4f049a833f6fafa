import GearbusServiceHost

extension ServiceDefinition {
  /// The room's one door, for HTTP and for ZeroMQ from outside. It has no rules of its own: each
  /// call goes on as its outsider's, with none of the gateway's rights.
  package static let gateway = ServiceDefinition("gateway", version: gearbusVersion) { service in
    let settings = try GatewaySettings(service.environment)
    let bus = Bus(client: service.client)
    let reading = Lane("reading codes", width: 1, queueLimit: 16)
    service.handle(ReadCodes.self) { request, call in
      try await .init(
        codes: reading.run { try CodeReader.codes(in: call.attachments, width: request.width) })
    }
    let relay = try await settings.relay.asyncMap {
      try await Relay(listeningOn: $0, bus: bus, settings: settings)
    }
    let certificates = try settings.https.map { _ in try Certificates(settings: settings) }
    let routes = Routes(
      bus: bus, settings: settings, files: try WebFiles(folder: settings.webFolder),
      authority: certificates?.authority,
      notice: relay?.notice ?? RelayNotice(version: gearbusVersion))
    let limits = ConnectionLimits(settings: settings)
    let plain = try HTTPServer(
      address: settings.http, tls: nil, limits: limits, sharesPort: settings.sharesPorts,
      application: routes)
    service.onStop { await plain.stop() }
    if let relay { service.onStop { await relay.stop() } }
    guard let address = settings.https, let certificates else { return }

    let start: @Sendable (Certificates.Pair) throws -> HTTPServer = {
      try HTTPServer(
        address: address, tls: $0, limits: limits, sharesPort: settings.sharesPorts,
        application: routes)
    }
    let first = try certificates.current(replacing: nil)
    let secure = Locked((pair: first, server: Optional(try start(first))))
    service.onStop { await secure.value.server?.stop() }
    service.background("renewing the certificate") {
      while true {
        let (old, server) = secure.value
        if server != nil { try await Task.sleep(for: .minutes(10)) }
        let new = try certificates.current(replacing: old)
        guard new != old || server == nil else { continue }
        secure.withLock { $0.server = nil }
        await server?.stop()
        // A pair that cannot be used, as when its files are half written, leaves the old one in place.
        try secure.withLock { $0 = try (try? (new, start(new))) ?? (old, start(old)) }
      }
    }
  }
}
