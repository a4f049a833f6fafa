import GearbusDatabase

extension ServiceDefinition {
  /// Rooms, gear, people and bookings.
  package static let inventory = ServiceDefinition("inventory", version: gearbusVersion) {
    service in
    let database = try await service.openDatabase(migrations: .inventory)

    /// Offers an operation whose rule is a method of the ledger, run in one transaction.
    func offer<Request: InventoryRequest>(
      _ type: Request.Type, _ rule: @escaping @Sendable (Ledger, Request) throws -> Request.Reply
    ) {
      service.handle(type) { request, call in
        let body: @Sendable (Transaction) throws -> Request.Reply = {
          try rule(Ledger($0, caller: call.caller), request)
        }
        return try await Request.route.effect == .read
          ? database.read(body) : database.write(for: call, body)
      }
    }

    offer(CreateRoom.self) { try $0.createRoom($1) }
    offer(UpdateRoom.self) { try $0.updateRoom($1) }
    offer(ListRooms.self) { try $0.listRooms($1) }
    offer(CreateModel.self) { try $0.createModel($1) }
    offer(UpdateModel.self) { try $0.updateModel($1) }
    offer(ListModels.self) { try $0.listModels($1) }
    offer(ListUnits.self) { try $0.listUnits($1) }
    offer(CreatePerson.self) { try $0.createPerson($1) }
    offer(UpdatePerson.self) { try $0.updatePerson($1) }
    offer(ListPeople.self) { try $0.listPeople($1) }
    offer(GetAvailability.self) { try $0.availability($1) }
    offer(CreateBooking.self) { try $0.createBooking($1) }
    offer(ChangeBooking.self) { try $0.changeBooking($1) }
    offer(ConfirmBooking.self) { try $0.decide($1.id, as: .confirmed) }
    offer(DeclineBooking.self) { try $0.decide($1.id, as: .declined) }
    offer(CancelBooking.self) { try $0.cancelBooking($1.id) }
    offer(ListBookings.self) { try $0.listBookings($1) }
    offer(CheckOut.self) { try $0.checkOut($1) }
    offer(CheckIn.self) { try $0.checkIn($1) }
    offer(ListHandOvers.self) { try $0.listHandOvers($1) }
    service.handle(ImportFile.self, Importer(database: database).run)
  }
}
