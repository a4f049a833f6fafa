import GearbusDatabase

extension ServiceDefinition {
  /// Rooms, gear, people and bookings.
  package static let inventory = ServiceDefinition("inventory", version: gearbusVersion) {
    service in
    let database = try await service.openDatabase(migrations: .inventory) { $0.visibleChanges }
    try await database.write { try Ledger($0).createFirstRoom() }
    let auth = ServiceContainer(client: service.client)[.authentication]

    /// Offers an operation whose rule is a method of the ledger, run in one transaction.
    func offer<Request: InventoryRequest>(
      _ rule: @escaping @Sendable (Ledger) -> (Request) throws -> Request.Reply
    ) {
      service.handle(Request.self) { request, call in
        try await database.perform(for: call) { try rule($0)(request) }
      }
    }

    /// Offers a step that a desk may have kept in a queue.
    func offerStep<Request: QueueableRequest>(
      _ rule: @escaping @Sendable (Ledger) -> (Request) throws -> Request.Reply
    ) where Request.Reply == Booking {
      offer { ledger in
        { (request: Request) in try ledger.once(request.occasion) { try rule(ledger)(request) } }
      }
    }

    offer { $0.createRoom }
    offer { $0.updateRoom }
    offer { $0.listRooms }
    offer { $0.createGroup }
    offer { $0.updateGroup }
    offer { $0.deleteGroup }
    offer { $0.listGroups }

    offer { $0.createModel }
    offer { $0.updateModel }
    offer { $0.mergeModels }
    offer { $0.deleteModel }
    offer { $0.listModels }
    offer { $0.createUnit }
    offer { $0.updateUnit }
    offer { $0.deleteUnit }
    offer { $0.listUnits }
    offer { $0.createRepair }
    offer { $0.updateRepair }
    offer { $0.deleteRepair }
    offer { $0.listRepairs }
    service.handle(AddPhoto.self) { request, call in
      try await database.perform(for: call) {
        try $0.addPhoto(request, attachments: call.attachments)
      }
    }
    service.handleWithAttachments(GetPhoto.self) { request, call in
      try await database.look(for: call) { try $0.photo(request) }
    }
    let importer = Importer(database: database)
    let exporter = Exporter(database: database)
    service.handle(ImportFile.self, importer.run)
    service.handle(GetImportProgress.self, importer.progress)
    service.handleWithAttachments(ExportTable.self, exporter.run)
    // Files are only on their way in or out: an import's upload, or a large export.
    service.serveFiles(
      from: database, uploaders: .staff, keptFor: .days(1), bytesPerCaller: 1 << 30)
    offer { $0.report }
    offer { $0.startStockTake }
    offer { $0.scanStockTake }
    offer { $0.finishStockTake }
    offer { $0.listStockTakes }
    offer { $0.listStockFindings }

    offer { $0.createPerson }
    offer { $0.updatePerson }
    offer { $0.mergePeople }
    offer { $0.deletePerson }
    offer { $0.listPeople }
    let accounts = PersonAccounts(database: database, auth: auth)
    let personalData = PersonalData(database: database, auth: auth)
    service.handle(InvitePeople.self, accounts.invite)
    service.handle(ApproveAccount.self, accounts.approve)
    service.handle(MatchCampusUser.self, accounts.matchCampusUser)
    service.handleWithAttachments(ExportPerson.self, personalData.export)
    service.handle(ErasePerson.self, personalData.erase)
    offer { $0.createClass }
    offer { $0.updateClass }
    offer { $0.deleteClass }
    offer { $0.listClasses }

    offer { $0.availability }
    offer { $0.listTimeline }
    offer { $0.createBooking }
    offer { $0.copyBooking }
    offer { $0.changeBooking }
    offer { $0.confirmBooking }
    offer { $0.declineBooking }
    offer { $0.cancelBooking }
    offer { $0.releaseBooking }
    offer { $0.listBookings }
    let crew = BookingCrew(database: database, auth: auth)
    service.handle(NameCrewMate.self, crew.name)
    service.follow("auth", in: database, resync: crew.checkAll, apply: BookingCrew.apply)

    offer { $0.lookUp }
    offer { $0.prepBooking }
    offerStep { $0.checkOut }
    offerStep { $0.walkUp }
    offer { $0.swapUnit }
    offer { ledger in
      { (request: CheckIn) in try ledger.once(request.occasion) { try ledger.checkIn(request) } }
    }
    service.handle(ReportDamage.self) { request, call in
      try await database.perform(for: call) {
        try $0.reportDamage(request, attachments: call.attachments)
      }
    }
    service.handleWithAttachments(GetUnitPhoto.self) { request, call in
      try await database.look(for: call) { try $0.photo(request) }
    }
    offer { $0.shelve }
    offer { $0.declareLost }
    offer { $0.declareFound }
    offer { $0.undoScan }
    offer { $0.voidCheckOut }
    offer { $0.listHandOvers }

    offer { $0.quote }
    offer { $0.priceBooking }
    offer { $0.createEntry }
    offer { $0.voidEntry }
    offer { $0.listEntries }
    offer { $0.listHistory }

    // Calls expire bookings as they come. This is for the feed's readers when none does.
    service.background("expiry") {
      while true {
        try await Task.sleep(for: .seconds(30))
        try await database.readAfterExpiry { _ in }
      }
    }
  }
}
