import Foundation
import GearbusServiceHost
import GearbusZeroMQ

/// Runs a room's services as child processes, until it is asked to stop.
struct Supervisor {
  private static let startLimit = Duration.seconds(120)

  /// The starts of the names of the settings that every service is given, and that only one is.
  private static let sharedSettings = ["GEAR_LOG", "GEAR_SCHEMA_PREFIX"]
  private static let ownSettings = [
    "sharing": ["GEAR_SMTP_", "GEAR_MAIL_", "GEAR_WEBHOOK_", "GEAR_CA_FILE"],
    "gateway": [
      "GEAR_TLS_", "GEAR_HTTP", "GEAR_TRUSTED_", "GEAR_CAMPUS_", "GEAR_RELAY_", "GEAR_WEB",
    ],
  ]

  private let folder: RoomFolder
  private let configuration: BusConfiguration
  private let services: [SupervisedService]

  init(
    folder: RoomFolder, plan: PortPlan, adminPassword: String?, database: String?,
    publicAddress: WebAddress?
  ) throws {
    self.folder = folder
    configuration = try folder.prepare(
      registries: plan.endpoints(of: "registry"), web: "http://\(plan.httpAddress)")
    let logs = folder.path + "/logs"
    try Files.makeDirectory(logs)
    let inherited = ProcessInfo.processInfo.environment.filter {
      !$0.key.hasPrefix("GEAR_") || Self.sharedSettings.contains(where: $0.key.hasPrefix)
    }
    services = try plan.places.map { place in
      let executable = try Places.sibling("gear-\(place.service)")
      var environment = inherited.merging([
        "GEAR_DATA": folder.folder(of: place.service), "GEAR_LISTEN": place.endpoint,
        "GEAR_SUPERVISED": "1",
      ]) { $1 }
      environment["GEAR_DATABASE"] = database
      environment["GEAR_PUBLIC_URL"] =
        publicAddress?.origin ?? "http://\(plan.httpAddress)"
      environment.merge(
        ProcessInfo.processInfo.environment.filter {
          Self.ownSettings[place.service]?.contains(where: $0.key.hasPrefix) == true
        }
      ) { $1 }
      if place.service == "auth" { environment["GEAR_ADMIN_PASSWORD"] = adminPassword }
      if place.service == "gateway" {
        // Behind a proxy on this machine, HTTP has no need to leave it.
        let host =
          publicAddress.map { NetworkAddress.isLoopback(host: $0.host) } == false
          ? "0.0.0.0" : "127.0.0.1"
        environment["GEAR_HTTP"] =
          environment["GEAR_HTTP"]
          ?? (environment["GEAR_TRUSTED_PROXIES"] == nil
            ? plan.httpAddress.replacing("127.0.0.1", with: host) : plan.httpAddress)
        environment["GEAR_HTTPS"] =
          environment["GEAR_HTTPS"] ?? "\(host):\(publicAddress?.port ?? 443)"
        environment["GEAR_RELAY"] = place.replica == 1 ? "tcp://\(host):\(plan.relayPort)" : nil
        environment["GEAR_HTTP_SHARED"] = plan.endpoints(of: "gateway").count > 1 ? "1" : nil
      }
      return SupervisedService(
        place, executable: executable, environment: environment, logFolder: logs)
    }
  }

  /// `onReady` runs once every instance answers and `client.json` is written.
  func run(onReady: (BusConfiguration) async -> Void) async throws {
    let stop = StopSignal()
    // Scripts take this file to mean that the room is up.
    unlink(folder.configurationFile)
    do {
      for group in [
        services.filter { $0.place.service == "registry" },
        services.filter { $0.place.service != "registry" },
      ] {
        for service in group { try service.start() }
        try await waitUntilAnswering(group, unless: stop.latch)
      }
      if stop.latch.value == nil {
        try JSON.write(configuration, toFile: folder.configurationFile)
        await onReady(configuration)
      }
      while stop.latch.value == nil {
        for service in services { service.tend() }
        try await Task.sleep(for: .milliseconds(100))
      }
    } catch {
      await stopAll()
      throw error
    }
    await stopAll()
    withExtendedLifetime(stop) {}
  }

  private func waitUntilAnswering(_ group: [SupervisedService], unless stop: Latch<Void>)
    async throws
  {
    let client = ServiceClient(
      transport: try ZeroMQTransport(configuration: configuration), timeout: .milliseconds(250))
    let deadline = MonotonicTime.now + Self.startLimit
    var silent = group[...]
    while let service = silent.first, stop.value == nil {
      if let obituary = services.lazy.compactMap(\.obituary).first {
        throw ServiceError(.unavailable, obituary)
      }
      guard .now < deadline else {
        throw ServiceError(
          .timeout, "\(service.place.service) did not start. See \(folder.path)/logs.")
      }
      let listed = try? await client.call(Resolve(service: service.place.service)).instances.map(
        \.endpoint)
      if listed?.contains(service.place.endpoint) == true,
        (try? await client.call(
          Ping(service: service.place.service),
          options: CallOptions(endpoint: service.place.endpoint))) != nil
      {
        silent.removeFirst()
      } else {
        try await Task.sleep(for: .milliseconds(20))
      }
    }
  }

  /// Callers stop before those that they call, so that accepted work can finish.
  private func stopAll() async {
    for names in [["gateway", "sharing"], ["smoothing", "inventory", "auth"], ["registry"]] {
      let group = services.filter { names.contains($0.place.service) }
      for service in group {
        service.send(SIGTERM)
        service.send(SIGCONT)
      }
      let deadline = MonotonicTime.now + ServiceDefinition.drainLimit + .seconds(10)
      while group.contains(where: \.isRunning) {
        if .now > deadline { for service in group { service.send(SIGKILL) } }
        try? await Task.sleep(for: .milliseconds(20))
      }
    }
  }
}
