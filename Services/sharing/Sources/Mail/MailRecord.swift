import GearbusServiceHost

/// A mail that waits in the queue. Its attachments are made when it is sent.
struct MailRecord: Codable, Sendable {
  /// The same at every attempt, and without its angle brackets.
  var messageID: String
  var fromName: String
  var to: String
  var replyTo: String?
  var subject: String
  var text: String
  var items: [ItemRecord] = []
  /// An invitation for calendars.
  var event: CalendarFile.Invitation?
  /// The ids of the people and accounts that it is about, for an erasure.
  var about: [String] = []
  /// An invitation or reset whose link auth makes at each attempt, for the text's `{link}`.
  var accountLink: String?

  init(to: String, from name: String, subject: String, text: String, host: String) {
    messageID = "\([UInt8].random(count: 16).hex)@\(host)"
    fromName = name
    self.to = to
    self.subject = subject
    self.text = text
  }
}
