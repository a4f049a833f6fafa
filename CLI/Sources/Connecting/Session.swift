import GearbusServiceHost
import GearbusZeroMQ

/// A command's connection to the configured room.
struct Session {
  let configuration: BusConfiguration
  /// Has the user's token and the chosen room as defaults.
  private(set) var client: ServiceClient

  var savedSignIn: SavedSignIn { SavedSignIn(room: configuration) }

  init(_ arguments: Arguments, signedIn: Bool = true) async throws {
    guard let path = Places.configuration else {
      throw ServiceError(
        .unavailable,
        "No room is configured. Start one with `gear up`, or set GEAR_CONFIG to a room's client.json."
      )
    }
    configuration = try BusConfiguration(contentsOfFile: path)
    client = ServiceClient(
      transport: try ZeroMQTransport(configuration: configuration), interceptors: [SignInHint()])
    guard signedIn else { return }
    var token = Places.setting("GEAR_TOKEN")
    if token == nil { token = try await savedSignIn.token(renewingWith: client) }
    client.headers.token = token
    if arguments.has("room") {
      client.parameters["room"] = .string(try await room(arguments).id.description)
    }
  }

  /// The room that `--room` names, or the oldest.
  func room(_ arguments: Arguments) async throws -> Room {
    let rooms = try await client.items(ListRooms()).all()
    let wanted = arguments["room"] ?? rooms.first?.id.description ?? ""
    return try Self.pick("room", wanted, from: rooms, names: { [$0.name, $0.id.description] })
  }

  func person(_ text: String) async throws -> Person {
    let request =
      text.hasPrefix("per_") ? ListPeople(id: Person.ID(text)) : ListPeople(search: text)
    var people = try await client.call(request).items
    if people.isEmpty { people = try await client.call(ListPeople(limit: Limits.pageItems)).items }
    return try Self.pick(
      "person", text, from: people,
      names: { [$0.name, $0.email, $0.id.description].compactMap(\.self) })
  }

  func models() async throws -> [GearModel] {
    try await client.items(ListModels(limit: Limits.pageItems)).all()
  }

  static func model(_ text: String, among models: [GearModel]) throws -> GearModel {
    try pick("model", text, from: models, names: { [$0.name, $0.id.description] })
  }

  /// The booking with this number or id.
  func booking(_ text: String) async throws -> Booking {
    let request =
      Int(text.trimmingPrefix("#")).map { ListBookings(number: $0) }
      ?? ListBookings(id: Booking.ID(text))
    guard let booking = try await client.call(request).items.first else {
      throw ServiceError(.notFound, "There is no booking \(text.quoted). See `gear booking list`.")
    }
    return booking
  }

  func account(_ username: String) async throws -> Account {
    guard let account = try await client.call(ListAccounts(username: username)).items.first else {
      throw ServiceError(
        .notFound, "There is no account \(username.quoted). See `gear account list`.")
    }
    return account
  }

  /// The one item that has this name, or else the one whose name holds it. An item's last name is
  /// its id, which has to match whole.
  static func pick<Item>(
    _ noun: String, _ text: String, from items: [Item], names: (Item) -> [String]
  ) throws -> Item {
    let key = text.searchKey
    let exact = items.filter { names($0).contains { $0.matchKey == text.matchKey } }
    let found =
      exact.isEmpty
      ? items.filter {
        !key.isEmpty && names($0).dropLast().contains { $0.searchKey.contains(key) }
      } : exact
    guard let first = found.first else {
      throw ServiceError(
        .notFound,
        "There is no \(noun) \(text.quoted)."
          + Spelling.hint(for: text, among: items.map { names($0)[0] }))
    }
    guard found.count == 1 else {
      let choices = found.prefix(8).map { "\n  " + names($0).joined(separator: "  ") }.joined()
      throw ServiceError(
        .invalid,
        "\(text.quoted) fits more than one \(noun). Say more of the name, or give the id:\(choices)"
      )
    }
    return first
  }
}

/// Words a missing sign-in for somebody at a command line.
private struct SignInHint: ClientInterceptor {
  func intercept(
    _ request: RequestMessage, _ delivery: Delivery,
    next: @Sendable (RequestMessage, Delivery) async throws -> ReplyMessage
  ) async throws -> ReplyMessage {
    let reply = try await next(request, delivery)
    guard reply.status == .unauthenticated, request.headers.token == nil,
      ![Login.route.name, Refresh.route.name].contains(request.operation)
    else { return reply }
    return ReplyMessage(ServiceError(.unauthenticated, "You are not signed in. Run `gear login`."))
  }
}
