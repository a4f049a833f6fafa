import GearbusServiceHost

/// `/session`: a browser's sign-in, whose tokens stay in cookies that no script can read.
struct SessionRoutes: Sendable {
  /// A username and password, a link and password, a username and PIN, or a badge.
  private struct Credentials: Decodable {
    var username: String?
    var password: String?
    var link: String?
    var pin: String?
    var badge: String?
  }

  private struct Session: Encodable {
    var account: Account?
    /// Whether the campus's sign-on can be used, at `/session/campus`.
    var hasCampus: Bool
    /// On an enrolled device.
    var desk: ListWorkers.Reply?
  }

  let catalog: ServiceCatalog
  let context: RequestContext
  let settings: GatewaySettings

  private var request: HTTPRequest { context.request }
  private var browser: String? {
    request.headers["user-agent"].map { String($0.filter(\.isASCII).prefix(200)) }
  }

  func respond() async throws -> HTTPResponse {
    if request.method != "GET", request.method != "HEAD" { try context.checkCSRF() }
    switch (request.path, request.method) {
    case ("/session", "POST"): return try await signIn()
    case ("/session", "DELETE"): return try await signOut()
    case ("/session", _): return try await only("GET", request, show)
    case ("/session/campus", _): return try await only("GET", request, signInThroughCampus)
    case ("/session/device", _): return try await only("POST", request, enrol)
    default: throw ServiceError(.notFound, "There is nothing at this address.")
    }
  }

  private func show() async throws -> HTTPResponse {
    let account = try await unlessRefused {
      try await context.withClient { try await $0.call(GetProfile()) }
    }
    let desk = try await unlessRefused {
      try await context[.device].asyncMap {
        try await context.anonymousClient.call(ListWorkers(device: $0))
      }
    }
    return try HTTPResponse(
      json: Session(account: account, hasCampus: settings.campusHeader != nil, desk: desk))
  }

  private func signIn() async throws -> HTTPResponse {
    let credentials = try JSON.decode(Credentials.self, from: request.body)
    let auth = context.anonymousClient
    let signIn =
      if let link = credentials.link {
        try await auth.call(
          UseAccountLink(link: link, password: credentials.password ?? "", client: browser))
      } else if let password = credentials.password {
        try await auth.call(
          Login(
            username: credentials.username ?? "", password: password, client: browser,
            clientKey: context[.client]))
      } else {
        try await auth.call(
          SwitchWorker(
            device: context[.device] ?? "", username: credentials.username, pin: credentials.pin,
            badge: credentials.badge))
      }
    context.store(signIn)
    return try HTTPResponse(json: ["user": signIn.user])
  }

  private func signOut() async throws -> HTTPResponse {
    defer {
      for cookie in [RequestContext.Cookie.token, .refresh] { context.set(cookie, to: nil) }
    }
    _ = try await unlessRefused { try await context.withClient { try await $0.call(Logout()) } }
    return try HTTPResponse(json: NoReply())
  }

  private func enrol() async throws -> HTTPResponse {
    let enrol = try JSON.decode(EnrolDevice.self, from: request.body)
    var device = try await context.withClient { try await $0.call(enrol) }
    context.set(.device, to: device.secret)
    device.secret = nil
    return try HTTPResponse(json: device)
  }

  /// The only calls that the gateway makes with its own rights: it vouches for the proxy's header.
  private func signInThroughCampus() async throws -> HTTPResponse {
    guard let header = settings.campusHeader else {
      throw ServiceError(.notFound, "This room has no campus sign-in.")
    }
    // A header that was sent twice arrives joined, and one of the two is the client's own.
    guard context.isFromProxy, let name = request.headers[header]?.trimmed.nonEmpty,
      !name.contains(",")
    else {
      throw ServiceError(.unauthenticated, "The campus's sign-on did not say who you are.")
    }
    let login = CampusLogin(campusId: name, client: browser, address: context.address)
    do {
      context.store(try await catalog.client.call(login))
    } catch let error as ServiceError where error.status == .notFound {
      try await catalog.client.call(MatchCampusUser(campusId: name))
      context.store(try await catalog.client.call(login))
    }
    return HTTPResponse(redirectTo: "/")
  }

  private func unlessRefused<Value>(_ work: () async throws -> Value?) async throws -> Value? {
    do {
      return try await work()
    } catch let error as ServiceError where error.status == .unauthenticated {
      return nil
    }
  }
}
