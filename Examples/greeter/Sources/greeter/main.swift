import GearbusBusHost

struct Greet: ServiceRequest {
  struct Reply: Codable {
    var text: String
  }

  static let route = Route(
    "greeter.greet", access: .member, effect: .read, summary: "Welcomes somebody.")
  static let example = Greet(name: "Sample Student")

  var name: String

  func validate() throws { try Check.name(name, field: "name") }
}

await ServiceDefinition("greeter") { service in
  service.handle(Greet.self) { request, _ in Greet.Reply(text: "Welcome, \(request.name)!") }
}.run()
