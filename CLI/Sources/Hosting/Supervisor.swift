import Foundation
import GearbusServiceHost
import GearbusZeroMQ

/// Runs a room's services as child processes, until it is asked to stop.
struct Supervisor {
  private static let startLimit = Duration.seconds(120)

  private let folder: RoomFolder
  private let configuration: BusConfiguration
  private let services: [SupervisedService]

  init(folder: RoomFolder, plan: PortPlan, adminPassword: String?, database: String?) throws {
    self.folder = folder
    configuration = try folder.prepare(
      registries: plan.endpoints(of: "registry"), web: "http://\(plan.httpAddress)")
    let logs = folder.path + "/logs"
    try Files.makeDirectory(logs)
    let inherited = ProcessInfo.processInfo.environment.filter {
      !$0.key.hasPrefix("GEAR_") || ["GEAR_LOG", "GEAR_SCHEMA_PREFIX"].contains($0.key)
    }
    services = try plan.places.map { place in
      let executable = try Places.sibling("gear-\(place.service)")
      var environment = inherited.merging([
        "GEAR_DATA": folder.folder(of: place.service), "GEAR_LISTEN": place.endpoint,
        "GEAR_SUPERVISED": "1",
      ]) { $1 }
      environment["GEAR_DATABASE"] = database
      environment["GEAR_PUBLIC_URL"] =
        Places.setting("GEAR_PUBLIC_URL") ?? "http://\(plan.httpAddress)"
      if place.service == "auth" { environment["GEAR_ADMIN_PASSWORD"] = adminPassword }
      if place.service == "gateway" {
        environment["GEAR_HTTP"] = plan.httpAddress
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
