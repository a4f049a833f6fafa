import Foundation
import GearbusDatabase

/// A mail that waits in the queue. Its attachments are made when it is sent.
struct Letter: Codable, Sendable {
  /// The same at every attempt.
  var messageID: String
  var fromName: String
  var to: String
  var replyTo: String?
  var subject: String
  var text: String
  var items: [Item] = []
  /// An invitation for calendars.
  var event: CalendarFile.Invitation?
  /// Whom it is about, for an erasure.
  var about: [String] = []
  /// An invitation or reset whose link auth makes at each attempt, for the text's `{link}`.
  var accountLink: String?

  init(to: String, from name: String, subject: String, text: String, site: Site) {
    messageID = "\([UInt8].random(count: 16).hex)@\(site.host)"
    fromName = name
    self.to = to
    self.subject = subject
    self.text = text
  }
}

/// Sends mail, or files it where no server is set.
struct Mailer: Sendable {
  /// Of all a mail's attachments. Most servers take 25 MB, and base64 adds a third.
  static let attachmentLimit = 15 << 20
  private static let lane = Lane("the mail server", width: 2, queueLimit: 8)

  let office: Office

  func send(_ letter: Letter, written date: Timestamp) async throws -> QueuedDelivery.State {
    let site = try await office.site()
    var message = MIMEMessage(
      id: letter.messageID, date: date, fromName: letter.fromName,
      from: site.mailFrom ?? "gearbus@localhost", to: letter.to,
      replyTo: letter.replyTo, subject: letter.subject, text: letter.text)
    for item in letter.items {
      message.attachments.append(try await Items(office: office).file(of: item))
    }
    if let event = letter.event {
      message.attachments.append(
        event.attachment(organizer: message.from, attendee: letter.to, at: date))
    }
    if let id = letter.accountLink {
      let link = try await office.auth.call(IssueMailedLink(id: id))
      message.text = message.text.replacing("{link}", with: site.address + link.path)
    }
    return try await Self.lane.run { [message] in
      if let server = site.server {
        try server.send(message, greeting: site.host)
        return .sent
      }
      guard let folder = site.mailFolder else {
        throw DeliveryFailure(reason: site.mailWarning ?? "", isFinal: true)
      }
      do {
        try Files.makeDirectory(folder)
        let name =
          [date.dayAndMinute.filter(\.isNumber), String(letter.messageID.prefix(12))]
          + letter.about.prefix(4)
        try Files.write(
          message.data, to: "\(folder)/\(name.joined(separator: "-")).eml", isSecret: true)
      } catch let error as ServiceError {
        throw DeliveryFailure(reason: error.message)
      }
      return .filed
    }
  }

  /// Queues the mail for one of auth's links, which knows whom it is for.
  func address(accountLink id: String) async throws -> (Job, JobQueue.Label)? {
    let link = try await office.auth.call(IssueMailedLink(id: id))
    let site = try await office.site()
    let room = try await office.room(nil)
    let text = site.stored.texts.text(link.kind == .invitation ? .invitation : .reset)
    guard let address = link.email, address.isEmailAddress, text.enabled == true else { return nil }
    let words = text.filled(with: [
      "name": (link.name ?? link.username).replacing("{link}", with: ""), "username": link.username,
    ])
    var letter = Letter(
      to: address, from: room.name, subject: words.subject, text: words.body, site: site)
    letter.accountLink = id
    letter.about = [link.account.description]
    return (.mail(letter), .init(recipient: address, subject: words.subject))
  }

  /// Deletes the filed mails that are about somebody.
  func deleteFiled(about id: String) async throws {
    guard let folder = try await office.site().mailFolder else { return }
    for name in (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
    where name.contains(id) {
      try FileManager.default.removeItem(atPath: "\(folder)/\(name)")
    }
  }

  func test(_ request: SendTestMail, _ call: Call) async throws -> SendTestMail.Reply {
    let site = try await office.site()
    let letter = Letter(
      to: request.to.trimmed, from: "Gearbus", subject: "A test from Gearbus",
      text: "Mail works. Links will lead to \(site.address).", site: site)
    do {
      return .init(
        status: try await send(letter, written: office.environment.now()),
        message: site.mailWarning ?? "The mail server took the message.")
    } catch let failure as DeliveryFailure {
      return .init(status: .failed, message: failure.reason)
    }
  }
}
