import GearbusBusHost

/// Which instances are where. It is soft state: instances renew their leases, and so fill a
/// restarted registry again.
struct LeaseTable {
  static let instancesPerService = 256

  private var leases: [String: (instance: ServiceInstance, expires: MonotonicTime)] = [:]

  /// The instances whose leases hold at `now`, by service and id.
  func instances(of service: String?, at now: MonotonicTime) -> [ServiceInstance] {
    leases.values.filter {
      $0.expires > now && $0.instance.service == service ?? $0.instance.service
    }
    .map(\.instance).sorted { ($0.service, $0.id) < ($1.service, $1.id) }
  }

  mutating func renew(_ instance: ServiceInstance, at now: MonotonicTime) throws {
    let key = Self.key(instance.service, instance.id)
    if leases[key] == nil {
      // Two processes cannot listen at one endpoint, so the earlier one is gone.
      leases = leases.filter {
        $1.expires > now
          && ($1.instance.service, $1.instance.endpoint) != (instance.service, instance.endpoint)
      }
      guard instances(of: instance.service, at: now).count < Self.instancesPerService else {
        throw ServiceError(
          .rateLimited, "A service may have \(Self.instancesPerService) instances.")
      }
    }
    leases[key] = (instance, now + RegisterInstance.lease)
  }

  mutating func remove(_ id: String, of service: String) { leases[Self.key(service, id)] = nil }

  /// Each service has ids of its own, so that none can end another's lease.
  private static func key(_ service: String, _ id: String) -> String { "\(service) \(id)" }
}
