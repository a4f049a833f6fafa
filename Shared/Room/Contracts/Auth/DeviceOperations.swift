import GearbusMessaging

/// A tablet or computer at a room's desk, on which its workers switch by PIN or badge.
public struct DeskDevice: Codable, Hashable, Sendable {
  public typealias ID = Identifier<DeskDevice>

  public var id: ID
  public var room: Room.ID
  public var name: String
  public var enrolledAt: Timestamp
  public var usedAt: Timestamp?
  /// Only in the reply that enrolled it.
  public var secret: String?

  public init(
    id: ID, room: Room.ID, name: String, enrolledAt: Timestamp, usedAt: Timestamp? = nil,
    secret: String? = nil
  ) {
    self.id = id
    self.room = room
    self.name = name
    self.enrolledAt = enrolledAt
    self.usedAt = usedAt
    self.secret = secret
  }
}

/// Enrols a device at a room's desk. It keeps the secret in the reply.
public struct EnrolDevice: AuthenticationRequest {
  public typealias Reply = DeskDevice
  public static let route = Route(
    "auth.enrolDevice", access: .staff, effect: .secretWrite,
    summary: "Enrols a desk device, on which workers switch by PIN or badge.")
  public static let example = EnrolDevice(room: "rom_1", name: "Counter tablet")

  public var room: Room.ID
  public var name: String

  public init(room: Room.ID, name: String) {
    self.room = room
    self.name = name
  }

  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.name(room.description, field: "room")
  }
}

/// Lists the devices of the rooms that the caller is staff of.
public struct ListDevices: AuthenticationRequest, ListRequest {
  public typealias Item = DeskDevice
  public typealias Reply = Page<DeskDevice>
  public static let route = Route(
    "auth.listDevices", access: .staff, effect: .read, summary: "Lists your rooms' desk devices.")
  public static let example = ListDevices()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Forgets a device, and signs out whoever is working on it.
public struct RevokeDevice: AuthenticationRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "auth.revokeDevice", access: .staff, effect: .write, summary: "Forgets a desk device.")
  public static let example = RevokeDevice(id: "dev_1")

  public var id: DeskDevice.ID

  public init(id: DeskDevice.ID) {
    self.id = id
  }
}

/// Sets the PIN with which the caller switches in on a desk device.
public struct SetPin: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.setPin", access: .desk, effect: .secretWrite, summary: "Sets your PIN for desk devices.")
  public static let example = SetPin(pin: "493817")
  public static let notes = ["pin": "4 to 12 digits; empty to remove it"]

  public var pin: String

  public init(pin: String) {
    self.pin = pin
  }

  public func validate() throws {
    guard
      pin.isEmpty
        || ((4...12).contains(pin.utf8.count) && pin.allSatisfy { $0.isASCII && $0.isNumber })
    else { throw ServiceError.invalid(field: "pin", "must be 4 to 12 digits") }
  }
}

/// Sets the code on the badge with which a worker switches in.
public struct SetBadge: AuthenticationRequest {
  public typealias Reply = Account
  public static let route = Route(
    "auth.setBadge", access: .staff, effect: .secretWrite,
    summary: "Sets a worker's badge for desk devices.")
  public static let example = SetBadge(id: "usr_1", badge: "0004821937")
  public static let notes = ["badge": "as the scanner types it; empty to remove it"]

  public var id: Account.ID
  public var badge: String

  public init(id: Account.ID, badge: String) {
    self.id = id
    self.badge = badge
  }

  public func validate() throws {
    guard badge.isEmpty || (4...200).contains(badge.trimmed.unicodeScalars.count) else {
      throw ServiceError.invalid(field: "badge", "must be 4 to 200 characters long")
    }
  }
}

/// Tells an enrolled device who can switch in on it.
public struct ListWorkers: AuthenticationRequest {
  public struct Worker: Codable, Hashable, Sendable {
    public var username: String
    public var name: String?

    public init(username: String, name: String? = nil) {
      self.username = username
      self.name = name
    }
  }

  public struct Reply: Codable, Sendable {
    public var device: DeskDevice
    /// Those who have a PIN.
    public var workers: [Worker]

    public init(device: DeskDevice, workers: [Worker]) {
      self.device = device
      self.workers = workers
    }
  }

  public static let route = Route(
    "auth.listWorkers", access: .anyone, effect: .read,
    summary: "Tells an enrolled device who can switch in on it.")
  public static let example = ListWorkers(device: "the device's secret")

  public var device: String

  public init(device: String) {
    self.device = device
  }

  public func validate() throws { try Check.secret(device, field: "device") }
}

/// Signs a worker in on an enrolled device, in place of the last one. The sign-in has their role in
/// the device's room and no other, is never an admin's, and cannot manage credentials.
public struct SwitchWorker: AuthenticationRequest {
  public typealias Reply = SignIn
  public static let route = Route(
    "auth.switchWorker", access: .anyone, effect: .secretWrite,
    summary: "Signs a worker in on a desk device, by PIN or badge.")
  public static let example = SwitchWorker(
    device: "the device's secret", username: "sample.worker", pin: "493817")

  public var device: String
  public var username: String?
  public var pin: String?
  public var badge: String?

  public init(device: String, username: String? = nil, pin: String? = nil, badge: String? = nil) {
    self.device = device
    self.username = username
    self.pin = pin
    self.badge = badge
  }

  public func validate() throws {
    try Check.line(username, field: "username")
    for (text, field) in [(device, "device"), (pin, "pin"), (badge, "badge")] {
      try Check.secret(text, field: field)
    }
    guard badge == nil ? username != nil && pin != nil : username == nil && pin == nil else {
      throw ServiceError.invalid(field: "badge", "must be given, or else `username` and `pin`")
    }
  }
}
