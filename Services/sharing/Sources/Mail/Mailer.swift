import GearbusServiceHost

/// Sends a mail, or writes it to the mail folder where no server is set.
struct Mailer: Sendable {
  let auth: any AuthenticationService
  let settings: SettingsStore
  let files: ItemFiles
  let now: @Sendable () -> Timestamp
  private let lane = Lane("the mail server", width: 2, queueLimit: 8)

  func send(_ mail: MailRecord, written date: Timestamp) async throws -> QueuedDelivery.State {
    let settings = try await settings.current()
    var message = MailMessage(
      mail: mail, from: settings.mailFrom ?? "gearbus@localhost", date: date)
    for item in mail.items { message.attachments.append(try await files.file(of: item)) }
    if let event = mail.event {
      message.attachments.append(
        event.attachment(organizer: message.from, attendee: mail.to, at: date))
    }
    if let id = mail.accountLink {
      let link = try await auth.call(IssueMailedLink(id: id))
      message.mail.text = mail.text.replacing("{link}", with: settings.address + link.path)
    }
    return try await lane.run { [message] in
      if let server = settings.mailServer {
        try server.send(message, greeting: settings.host)
        return .sent
      }
      guard let folder = settings.mailFolder else {
        throw DeliveryFailure(reason: settings.mailWarning ?? "", isFinal: true)
      }
      try folder.write(message)
      return .filed
    }
  }

  func sendTest(_ request: SendTestMail, _ call: Call) async throws -> SendTestMail.Reply {
    let settings = try await settings.current()
    let mail = MailRecord(
      to: request.to.trimmed, from: "Gearbus", subject: "A test from Gearbus",
      text: "Mail works. Links will lead to \(settings.address).", host: settings.host)
    do {
      return .init(
        status: try await send(mail, written: now()),
        message: settings.mailWarning ?? "The mail server took the message.")
    } catch let failure as DeliveryFailure {
      return .init(status: .failed, message: failure.reason)
    }
  }
}
