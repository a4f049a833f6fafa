import GearbusMessaging

/// A mail or a webhook call, or an agreement that is still to be drawn. It is tried until it gets
/// through, for up to three days, and a repeat has the same Message-ID or webhook id.
public struct QueuedDelivery: Codable, Hashable, Sendable {
  public typealias ID = Identifier<QueuedDelivery>

  public struct State: OpenEnum {
    /// Not tried yet.
    public static let waiting = State(name: "waiting")
    /// Has failed, and will be tried again.
    public static let retrying = State(name: "retrying")
    /// Was refused for good, or has run out of time.
    public static let failed = State(name: "failed")
    public static let sent = State(name: "sent")
    /// Was written to the mail folder, since no server is set.
    public static let filed = State(name: "filed")
    public static let known = [waiting, retrying, failed, sent, filed]

    public let name: String

    public init(name: String) { self.name = name }
  }

  public var id: ID
  /// Nil for what belongs to no room, which only admins see.
  public var room: Room.ID?
  /// `email`, `webhook` or `agreement`.
  public var kind: String
  /// An address, or a webhook's name.
  public var to: String?
  public var subject: String
  public var status: State
  public var attempts: Int
  public var createdAt: Timestamp
  public var nextAttemptAt: Timestamp?
  /// Why the last attempt failed.
  public var error: String?

  public init(
    id: ID, room: Room.ID? = nil, kind: String, to: String? = nil, subject: String, status: State,
    attempts: Int, createdAt: Timestamp, nextAttemptAt: Timestamp? = nil, error: String? = nil
  ) {
    self.id = id
    self.room = room
    self.kind = kind
    self.to = to
    self.subject = subject
    self.status = status
    self.attempts = attempts
    self.createdAt = createdAt
    self.nextAttemptAt = nextAttemptAt
    self.error = error
  }
}

/// Lists the last 30 days' deliveries of the caller's rooms, newest first.
public struct ListDeliveries: SharingRequest, ListRequest {
  public typealias Item = QueuedDelivery
  public typealias Reply = Page<QueuedDelivery>
  public static let route = Route(
    "sharing.listDeliveries", access: .staff, effect: .read,
    summary: "Lists mails and webhook calls, and why any failed.")
  public static let example = ListDeliveries(limit: 20)
  public static let notes = ["failing": "true for those that are retrying or have failed"]

  public var status: QueuedDelivery.State?
  public var failing: Bool?
  public var limit: Int?
  public var cursor: String?

  public init(
    status: QueuedDelivery.State? = nil, failing: Bool? = nil, limit: Int? = nil,
    cursor: String? = nil
  ) {
    self.status = status
    self.failing = failing
    self.limit = limit
    self.cursor = cursor
  }

  public func validate() throws { try Check.known(status, field: "status") }
}

/// Tries a delivery that has not been sent again, now.
public struct RetryDelivery: SharingRequest {
  public typealias Reply = QueuedDelivery
  public static let route = Route(
    "sharing.retryDelivery", access: .staff, effect: .write, summary: "Tries a delivery again, now."
  )
  public static let example = RetryDelivery(id: "dlv_1")

  public var id: QueuedDelivery.ID

  public init(id: QueuedDelivery.ID) {
    self.id = id
  }
}

/// Gives a delivery up, and takes it off the list.
public struct DropDelivery: SharingRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "sharing.dropDelivery", access: .staff, effect: .write, summary: "Gives a delivery up.")
  public static let example = DropDelivery(id: "dlv_1")

  public var id: QueuedDelivery.ID

  public init(id: QueuedDelivery.ID) {
    self.id = id
  }
}

/// An address that is told of changes, in calls that are signed as Standard Webhooks specifies.
public struct Webhook: Codable, Hashable, Sendable {
  public typealias ID = Identifier<Webhook>

  /// The kinds of change in the inventory's feed that a webhook can ask for.
  public static let knownKinds = [
    "booking", "handOver", "entry", "person", "personErased", "class", "model", "unit", "repair",
    "group", "room", "stock-take",
  ]

  public var id: ID
  public var name: String
  public var url: String
  public var kinds: [String]
  /// The only room that it hears of.
  public var onlyRoom: Room.ID?
  public var enabled: Bool
  /// Only in the reply that made it.
  public var secret: String?

  public init(
    id: ID, name: String, url: String, kinds: [String], onlyRoom: Room.ID? = nil, enabled: Bool,
    secret: String? = nil
  ) {
    self.id = id
    self.name = name
    self.url = url
    self.kinds = kinds
    self.onlyRoom = onlyRoom
    self.enabled = enabled
    self.secret = secret
  }

  static func check(name: String?, url: String?, kinds: [String]?) throws {
    try Check.name(name, field: "name")
    try Check.name(url, field: "url", maxLength: 2000)
    try Check.count(kinds, 0...100, field: "kinds")
    try Check.names(kinds ?? [], among: knownKinds, field: "kinds")
  }
}

/// Adds a webhook. The reply has the secret with which its calls can be checked.
public struct CreateWebhook: SharingRequest {
  public typealias Reply = Webhook
  public static let route = Route(
    "sharing.createWebhook", access: .admin, effect: .secretWrite,
    summary: "Adds a webhook, and gives its secret.")
  public static let example = CreateWebhook(
    name: "Dashboard", url: "https://hooks.invalid/gearbus", kinds: [])
  public static let notes = ["kinds": "booking and handOver if left out"]

  public var name: String
  public var url: String
  public var kinds: [String]?
  public var onlyRoom: Room.ID?

  public init(name: String, url: String, kinds: [String]? = nil, onlyRoom: Room.ID? = nil) {
    self.name = name
    self.url = url
    self.kinds = kinds
    self.onlyRoom = onlyRoom
  }

  public func validate() throws { try Webhook.check(name: name, url: url, kinds: kinds) }
}

/// Changes the fields of a webhook that are given.
public struct UpdateWebhook: SharingRequest {
  public typealias Reply = Webhook
  public static let route = Route(
    "sharing.updateWebhook", access: .admin, effect: .write,
    summary: "Changes a webhook, or turns it off or on.")
  public static let example = UpdateWebhook(id: "whk_1", enabled: false)

  public var id: Webhook.ID
  public var name: String?
  public var url: String?
  public var kinds: [String]?
  public var enabled: Bool?

  public init(
    id: Webhook.ID, name: String? = nil, url: String? = nil, kinds: [String]? = nil,
    enabled: Bool? = nil
  ) {
    self.id = id
    self.name = name
    self.url = url
    self.kinds = kinds
    self.enabled = enabled
  }

  public func validate() throws { try Webhook.check(name: name, url: url, kinds: kinds) }
}

/// Deletes a webhook, with the calls that wait for it.
public struct DeleteWebhook: SharingRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "sharing.deleteWebhook", access: .admin, effect: .write, summary: "Deletes a webhook.")
  public static let example = DeleteWebhook(id: "whk_1")

  public var id: Webhook.ID

  public init(id: Webhook.ID) {
    self.id = id
  }
}

/// Lists webhooks by name.
public struct ListWebhooks: SharingRequest, ListRequest {
  public typealias Item = Webhook
  public typealias Reply = Page<Webhook>
  public static let route = Route(
    "sharing.listWebhooks", access: .admin, effect: .read, summary: "Lists webhooks.")
  public static let example = ListWebhooks()

  public var limit: Int?
  public var cursor: String?

  public init(limit: Int? = nil, cursor: String? = nil) {
    self.limit = limit
    self.cursor = cursor
  }
}
