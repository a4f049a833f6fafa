import GearbusServiceHost

struct Greet: ServiceRequest {
  struct Reply: Codable {
    var text: String
  }

  static let route = Route(
    "greeter.greet", access: .member, effect: .read, summary: "Welcomes somebody to the room.")
  static let example = Greet(name: "Sample Student")

  var name: String

  func validate() throws { try Check.name(name, field: "name") }
}

await ServiceDefinition("greeter") { service in
  let inventory: any InventoryService = service.client
  service.handle(Greet.self) { request, call in
    let room = try await inventory.call(ListRooms(), options: call.asCaller).items.first
    return Greet.Reply(text: "Welcome to \(room?.name ?? "the room"), \(request.name)!")
  }
}.run()
