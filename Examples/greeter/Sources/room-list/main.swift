import GearbusClient

// Application code, as an iOS app would have it: it knows a service protocol, and links no C.
func roomNames(from inventory: any InventoryService) async throws -> [String] {
  try await inventory.items(ListRooms()).all().map(\.name)
}

let stubs = StubServices()
stubs.stub(ListRooms.self) { _ in
  Page(items: [
    try Room(
      id: "1", name: "Sample room", timeZone: "UTC", currency: Currency(parsing: "EUR"), terms: "",
      version: 1)
  ])
}
print(try await roomNames(from: stubs))
