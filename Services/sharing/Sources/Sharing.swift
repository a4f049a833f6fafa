import GearbusDatabase

extension ServiceDefinition {
  /// Documents, links, calendars, mail and webhooks: all that leaves the room.
  package static let sharing = ServiceDefinition("sharing", version: gearbusVersion) { service in
    let database = try await service.openDatabase(migrations: .sharing)
    let office = try Office(database: database, service: service)
    let settings = Settings(office: office)
    let agreements = Agreements(office: office)
    let documents = Documents(office: office)
    let sharer = Sharer(office: office)
    let links = Links(office: office)
    let webhooks = Webhooks(office: office)

    service.handleWithAttachments(GetAgreement.self, agreements.agreement)
    service.handleWithAttachments(GetDocument.self, documents.document)
    service.handleWithAttachments(PrintLabels.self, documents.labels)
    service.handleWithAttachments(PrintAccountLinks.self, documents.accountCards)
    service.handle(DrawQRCode.self) { request, _ in
      .init(rows: try QRCode(request.text).modules.map { String($0.map { $0 ? "1" : "0" }) })
    }

    service.serveFiles(from: database, keptFor: Links.fileLifetime, bytesPerCaller: 256 << 20)
    service.handleWithAttachments(Share.self, sharer.share)
    service.handle(ListChannels.self, sharer.listChannels)
    service.handle(CreateLink.self) { request, call in
      try await sharer.share(request.share, call).reply.links[0]
    }
    service.handle(RevokeLink.self, links.revoke)
    service.handle(ListLinks.self, links.list)
    service.handle(ListReceived.self, links.listReceived)
    service.handleWithAttachments(OpenLink.self, links.open)

    service.handle(GetPublicAddress.self) { _, _ in .init(url: try await office.site().address) }
    service.handle(GetSharingSettings.self, settings.show)
    service.handle(UpdateSharingSettings.self, settings.update)
    service.handle(SendTestMail.self, Mailer(office: office).test)
    service.handle(GetStationery.self, settings.showStationery)
    service.handle(UpdateStationery.self, settings.updateStationery)
    service.handle(SetLogo.self, settings.setLogo)

    service.handle(CreateWebhook.self, webhooks.create)
    service.handle(UpdateWebhook.self, webhooks.update)
    service.handle(DeleteWebhook.self, webhooks.delete)
    service.handle(ListWebhooks.self, webhooks.list)
    let courier = Courier(office: office)
    service.handle(ListDeliveries.self, courier.list)
    service.handle(RetryDelivery.self, courier.retry)
    service.handle(DropDelivery.self, courier.drop)

    let follower = Follower(office: office)
    service.follow(
      "inventory", in: database, resync: follower.catchUp, apply: follower.takeFromInventory)
    service.follow("auth", in: database, apply: follower.takeFromAuth)
    service.background("deliveries", courier.run)
    service.background("forgetting old deliveries") {
      while true {
        try await database.write { try office.queue($0).prune() }
        try await Task.sleep(for: .hours(1))
      }
    }
    if let warning = try await office.site().mailWarning { service.log.warning(warning) }
  }
}
