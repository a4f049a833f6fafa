/// Who may call an operation.
public struct Access: Hashable, Sendable, CustomStringConvertible {
  /// Everybody. Any token that is sent is ignored.
  public static let anyone = Access(isOpen: true, readsToken: false)
  /// Everybody, but a token that is sent has to be valid, and tells the handler who is calling.
  public static let optionalToken = Access(isOpen: true)
  /// Every signed-in user.
  public static let member = Access(role: .member)
  /// Users with the role `desk` or a higher one, in any room.
  public static let desk = Access(role: .desk)
  /// Staff of any room, and admins.
  public static let staff = Access(role: .staff)
  /// Admins only.
  public static let admin = Access(role: .admin)
  /// Every holder of a service credential, and no user.
  public static let anyService = Access(admitsAnyService: true)

  /// The holders of these services' credentials, and no user.
  public static func services(_ names: String...) -> Access { Access(services: Set(names)) }

  package var isOpen = false
  package var readsToken = true
  package var role: Role?
  package var admitsAnyService = false
  package var services: Set<String> = []

  /// Admits whoever either rule admits: `.staff.or(.services("notes"))`.
  public func or(_ other: Access) -> Access {
    Access(
      isOpen: isOpen || other.isOpen, readsToken: readsToken || other.readsToken,
      role: [role, other.role].compactMap(\.self).min { $0.rank < $1.rank },
      admitsAnyService: admitsAnyService || other.admitsAnyService,
      services: services.union(other.services))
  }

  package var admitsServices: Bool { admitsAnyService || !services.isEmpty }

  package func admits(user: Identity?) -> Bool {
    guard !isOpen else { return true }
    guard let user, let role else { return false }
    return user.role.includes(role) || user.highestRole.includes(role)
  }

  package func admits(service: String?) -> Bool {
    service.map { admitsAnyService || services.contains($0) } ?? false
  }

  /// Who is admitted, in words such as `staff or any service`.
  public var description: String {
    guard !isOpen else { return "anyone" }
    let named = admitsAnyService ? ["any service"] : services.sorted().map { "the \($0) service" }
    return ((role.map { [$0.name] } ?? []) + named).joined(separator: " or ")
  }
}
