import GearbusDatabase

extension Operations {
  func offerReports() {
    offer { $0.reports.report }
    service.handleWithAttachments(ExportTable.self, Exporter(database: database).run)
  }
}

extension GetReport: RoomRequest {
  var subjects: [Subject?] { [.room(room)] }
  var isLong: Bool { true }
}
extension ExportTable: RoomRequest {
  var subjects: [Subject?] { [.room(room)] }
  var isLong: Bool { true }
}

extension Wiring {
  var exports: Exports {
    Exports(
      gearExports: gearExports, peopleExports: peopleExports, bookingExports: bookingExports,
      ruleExports: ruleExports, queueExports: queueExports)
  }
  var gearExports: GearExports {
    GearExports(
      modelStore: modelStore, unitStore: unitStore, personStore: personStore,
      bookingStore: bookingStore)
  }
  var peopleExports: PeopleExports {
    PeopleExports(personStore: personStore, classStore: classStore)
  }
  var bookingExports: BookingExports {
    BookingExports(
      personStore: personStore, classStore: classStore, bookingStore: bookingStore,
      presenter: presenter,
      entryStore: entryStore)
  }
  var ruleExports: RuleExports {
    RuleExports(
      personStore: personStore, classStore: classStore, ruleStore: ruleStore,
      trainingStore: trainingStore)
  }
  var queueExports: QueueExports {
    QueueExports(
      unitStore: unitStore, repairStore: repairStore, personStore: personStore,
      bookingStore: bookingStore, waitlistStore: waitlistStore, waitlistHandlers: waitlistHandlers,
      drawStore: drawStore, drawEntryStore: drawEntryStore, drawPresenter: drawPresenter)
  }
  var reports: Reports {
    Reports(now: now, roomStore: roomStore, usageReports: usageReports, moneyReports: moneyReports)
  }
  var usageReports: UsageReports {
    UsageReports(
      transaction: transaction, now: now, expired: expired, gear: gear, modelStore: modelStore,
      personStore: personStore, bookingStore: bookingStore)
  }
  var moneyReports: MoneyReports {
    MoneyReports(
      transaction: transaction, modelStore: modelStore, personStore: personStore,
      bookingStore: bookingStore, entryStore: entryStore)
  }
}
