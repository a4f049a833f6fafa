import Foundation
import GearbusServiceHost

/// Where mails are written while no server is set. A file's name holds the ids that it is about.
struct MailFolder: Sendable {
  let path: String

  /// Nil without a data folder.
  init?(in environment: ServiceEnvironment) {
    guard let directory = environment.dataDirectory else { return nil }
    path = directory + "/mail"
  }

  func write(_ message: MailMessage) throws {
    let name =
      [message.date.dayAndMinute.filter(\.isNumber), String(message.mail.messageID.prefix(12))]
      + message.mail.about.prefix(4)
    do {
      try Files.makeDirectory(path)
      try Files.write(
        message.encoded(), to: "\(path)/\(name.joined(separator: "-")).eml", isSecret: true)
    } catch let error as ServiceError {
      throw DeliveryFailure(reason: error.message)
    }
  }

  func deleteMails(about id: String) throws {
    for name in (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
    where name.contains(id) {
      try FileManager.default.removeItem(atPath: "\(path)/\(name)")
    }
  }
}
