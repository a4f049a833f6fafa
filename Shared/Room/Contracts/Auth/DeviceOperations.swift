import GearbusMessaging

/// A tablet or computer at a room's desk, on which workers sign in with a PIN or a badge.
public struct DeskDevice: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<DeskDevice>

  /// The id by which staff revoke it.
  public var id: ID
  /// The room at whose desk it stands.
  public var room: Room.ID
  /// What staff call it, which its sign-ins also show.
  public var name: String
  /// When staff enrolled it.
  public var enrolledAt: Timestamp
  /// When a worker last signed in on it. Nil if none has.
  public var usedAt: Timestamp?
  /// What the device sends to prove itself. It is only in the reply that enrolled it.
  public var secret: String?

  /// Builds one from its fields, as the service or a test's stub does.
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

/// Enrols a device at a room's desk. The device has to store the secret that is in the reply.
public struct EnrolDevice: AuthenticationRequest {
  /// The new device with its secret, which cannot be shown again.
  public typealias Reply = DeskDevice
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.enrolDevice", access: .staff, effect: .secretWrite,
    summary: "Enrols a desk device, on which workers switch by PIN or badge.")
  /// A valid request, which `gear describe` shows.
  public static let example = EnrolDevice(room: "rom_1", name: "Counter tablet")

  /// The room at whose desk it stands. The caller must be staff there.
  public var room: Room.ID
  /// A name by which staff can tell it from others, such as `Counter tablet`.
  public var name: String

  /// Asks to enrol one device.
  public init(room: Room.ID, name: String) {
    self.room = room
    self.name = name
  }

  /// Throws `invalid` for a name or room id that is blank, too long or more than one line.
  public func validate() throws {
    try Check.name(name, field: "name")
    try Check.name(room.description, field: "room")
  }
}

/// Lists the devices of the rooms that the caller is staff of.
public struct ListDevices: AuthenticationRequest, ListRequest {
  /// What the list holds.
  public typealias Item = DeskDevice
  /// One page of the list, with the cursor for the next.
  public typealias Reply = Page<DeskDevice>
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.listDevices", access: .staff, effect: .read, summary: "Lists your rooms' desk devices.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListDevices()

  /// The most items on one page, from 1 to 1,000. Nil means 100.
  public var limit: Int?
  /// The `next` of the page before. Nil asks for the first page.
  public var cursor: String?

  /// Asks for one page of the list.
  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}

/// Forgets a device, and signs out whoever is working on it.
public struct RevokeDevice: AuthenticationRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.revokeDevice", access: .staff, effect: .write, summary: "Forgets a desk device.")
  /// A valid request, which `gear describe` shows.
  public static let example = RevokeDevice(id: "dev_1")

  /// The device, which must be in a room that the caller is staff of.
  public var id: DeskDevice.ID

  /// Asks to revoke one device.
  public init(id: DeskDevice.ID) {
    self.id = id
  }
}

/// Sets the PIN with which the caller signs in on a desk device.
public struct SetPin: AuthenticationRequest {
  /// The caller's account, with `hasPin` up to date.
  public typealias Reply = Account
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.setPin", access: .desk, effect: .secretWrite, summary: "Sets your PIN for desk devices.")
  /// A valid request, which `gear describe` shows.
  public static let example = SetPin(pin: "493817")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["pin": "4 to 12 digits; empty to remove it"]

  /// The new PIN, of 4 to 12 digits. Empty text removes the PIN.
  public var pin: String

  /// Asks to set or remove the caller's own PIN.
  public init(pin: String) {
    self.pin = pin
  }

  /// Throws `invalid` unless the PIN is empty or 4 to 12 digits.
  public func validate() throws {
    guard
      pin.isEmpty
        || ((4...12).contains(pin.utf8.count) && pin.allSatisfy { $0.isASCII && $0.isNumber })
    else { throw ServiceError.invalid(field: "pin", "must be 4 to 12 digits") }
  }
}

/// Sets the code on the badge with which a worker signs in on a desk device.
public struct SetBadge: AuthenticationRequest {
  /// The worker's account, with `hasBadge` up to date.
  public typealias Reply = Account
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.setBadge", access: .staff, effect: .secretWrite,
    summary: "Sets a worker's badge for desk devices.")
  /// A valid request, which `gear describe` shows.
  public static let example = SetBadge(id: "usr_1", badge: "0004821937")
  /// What `gear describe` says about the fields, by field name.
  public static let notes = ["badge": "as the scanner types it; empty to remove it"]

  /// The worker's account, which needs the role `desk` or a higher one in some room.
  public var id: Account.ID
  /// The code as the scanner types it, which no other worker may have. Empty text removes it.
  public var badge: String

  /// Asks to set or remove one worker's badge.
  public init(id: Account.ID, badge: String) {
    self.id = id
    self.badge = badge
  }

  /// Throws `invalid` unless the code is empty or 4 to 200 characters long.
  public func validate() throws {
    guard badge.isEmpty || (4...200).contains(badge.trimmed.unicodeScalars.count) else {
      throw ServiceError.invalid(field: "badge", "must be 4 to 200 characters long")
    }
  }
}

/// Tells an enrolled device who can sign in on it with a PIN.
public struct ListWorkers: AuthenticationRequest {
  /// Somebody for the device's sign-in screen to offer.
  public struct Worker: Codable, Hashable, Sendable {
    /// The username to send in `SwitchWorker` with their PIN.
    public var username: String
    /// The name to show, if they have one.
    public var name: String?

    /// Builds one from its fields, as the service or a test's stub does.
    public init(username: String, name: String? = nil) {
      self.username = username
      self.name = name
    }
  }

  /// What a device needs for its sign-in screen.
  public struct Reply: Codable, Sendable {
    /// The device that asked, without its secret.
    public var device: DeskDevice
    /// The room's active workers who have a PIN, in order of username.
    public var workers: [Worker]

    /// Builds one from its fields, as the service or a test's stub does.
    public init(device: DeskDevice, workers: [Worker]) {
      self.device = device
      self.workers = workers
    }
  }

  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.listWorkers", access: .anyone, effect: .read,
    summary: "Tells an enrolled device who can switch in on it.")
  /// A valid request, which `gear describe` shows.
  public static let example = ListWorkers(device: "the device's secret")

  /// The secret that the device got from `EnrolDevice`.
  public var device: String

  /// Asks on behalf of one device, which needs no token.
  public init(device: String) {
    self.device = device
  }

  /// Throws `invalid` for a secret of more than 1,024 characters.
  public func validate() throws { try Check.secret(device, field: "device") }
}

/// Signs a worker in on an enrolled device, in place of the last one. The sign-in has their role in
/// the device's room and no other, is never an admin's, and cannot manage credentials.
public struct SwitchWorker: AuthenticationRequest {
  /// The tokens of the worker's new sign-in.
  public typealias Reply = SignIn
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "auth.switchWorker", access: .anyone, effect: .secretWrite,
    summary: "Signs a worker in on a desk device, by PIN or badge.")
  /// A valid request, which `gear describe` shows.
  public static let example = SwitchWorker(
    device: "the device's secret", username: "sample.worker", pin: "493817")

  /// The secret that the device got from `EnrolDevice`.
  public var device: String
  /// The worker who is signing in with a PIN. Leave it nil with a badge.
  public var username: String?
  /// That worker's PIN. Leave it nil with a badge.
  public var pin: String?
  /// The code that was scanned, in place of a username and a PIN.
  public var badge: String?

  /// Asks to sign in with either a badge, or a username and a PIN.
  public init(device: String, username: String? = nil, pin: String? = nil, badge: String? = nil) {
    self.device = device
    self.username = username
    self.pin = pin
    self.badge = badge
  }

  /// Throws `invalid` for overlong text, or unless it has just a badge or just a username and PIN.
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
