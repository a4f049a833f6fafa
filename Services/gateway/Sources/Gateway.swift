import GearbusServiceHost

extension ServiceDefinition {
  /// The room's door for HTTP. It has no rules of its own.
  package static let gateway = ServiceDefinition("gateway", version: gearbusVersion) { service in
    let settings = service.environment.settings
    let server = try HTTPServer(
      address: settings["GEAR_HTTP"]?.nonEmpty ?? "127.0.0.1:7410",
      sharesPort: settings["GEAR_HTTP_SHARED"] == "1",
      handler: Routes(client: service.client).respond)
    service.onStop { await server.stop() }
  }
}
