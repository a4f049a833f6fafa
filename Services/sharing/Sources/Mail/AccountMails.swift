import GearbusServiceHost

/// Writes the mails for auth's invitations and resets.
struct AccountMails: Sendable {
  let auth: any AuthenticationService
  let inventory: any InventoryService
  let settings: SettingsStore
  let jobs: JobQueue

  /// The mail that it queues still has `{link}` in its text, so that no secret is stored.
  func prepare(link id: String) async throws -> JobCompletion {
    let link = try await auth.call(IssueMailedLink(id: id))
    let settings = try await settings.current()
    let room = try await inventory.room(nil)
    let text = settings.stored.texts.text(link.kind == .invitation ? .invitation : .reset)
    guard let address = link.email, address.isEmailAddress, text.enabled == true else {
      return { _ in .done }
    }
    let words = text.filled(with: [
      "name": (link.name ?? link.username).replacing("{link}", with: ""), "username": link.username,
    ])
    var mail = MailRecord(
      to: address, from: room.name, subject: words.subject, text: words.body, host: settings.host)
    mail.accountLink = id
    mail.about = [link.account.description]
    return { [mail] transaction in
      try jobs.add(mail, room: nil, by: nil, in: transaction)
      return .done
    }
  }
}
