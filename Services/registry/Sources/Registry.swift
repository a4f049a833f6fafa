import GearbusBusHost

extension ServiceDefinition {
  package static let registry = registry()

  /// The registry only says where a service is. Calls never pass through it.
  static func registry(clock: @escaping @Sendable () -> MonotonicTime = { .now })
    -> ServiceDefinition
  {
    ServiceDefinition("registry", version: gearbusVersion) { service in
      let table = Locked(LeaseTable())
      let keyring = service.keyring
      let started = clock()
      if let directory = service.environment.dataDirectory {
        let allowed = AllowedKeys(registryDirectory: directory)
        keyring.replace(with: try allowed.read())
        service.background("allowed keys") {
          while true {
            try await Task.sleep(for: .milliseconds(500))
            keyring.replace(with: try allowed.read())
          }
        }
      }

      service.handle(Resolve.self) { request, _ in
        let now = clock()
        let services = keyring.services
        let instances = table.withLock { $0.instances(of: request.service, at: now) }
        return Resolve.Reply(
          // A revoked key loses its place at once, not when its lease runs out.
          instances: instances.filter { services[$0.publicKey] == $0.service },
          complete: now - started >= RegisterInstance.lease)
      }

      service.handle(RegisterInstance.self) { request, call in
        guard call.caller.service == request.service, let key = call.caller.publicKey else {
          throw ServiceError(
            .forbidden, field: "service", "must be the name that this credential was issued for")
        }
        let instance = ServiceInstance(
          id: request.id, service: request.service,
          endpoint: request.endpoint.replacing(
            "//0.0.0.0:", with: "//\(call.caller.address ?? "127.0.0.1"):"),
          publicKey: key, version: request.version)
        try table.withLock { try $0.renew(instance, at: clock()) }
        return RegisterInstance.Reply(services: keyring.services)
      }

      service.handle(DeregisterInstance.self) { request, call in
        table.withLock { $0.remove(request.id, of: call.caller.service ?? "") }
        return NoReply()
      }
    }
  }
}
