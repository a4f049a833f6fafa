import Foundation
import GearbusServiceHost

/// Where mails are written while no server is set. A file's name holds the ids that it is about, and a
/// header those for which the name has no room.
struct MailFolder: Sendable {
  private static let idsInName = 4
  private static let markOfMore = "and-more"

  let path: String

  /// Nil without a data folder.
  init?(in environment: ServiceEnvironment) {
    guard let directory = environment.dataDirectory else { return nil }
    path = directory + "/mail"
  }

  func write(_ message: MailMessage) throws {
    let more = message.mail.about.dropFirst(Self.idsInName)
    let header = more.isEmpty ? "" : "X-Gearbus-About: \(more.joined(separator: "\r\n "))\r\n"
    let name =
      [message.date.dayAndMinute.filter(\.isNumber), String(message.mail.messageID.prefix(12))]
      + message.mail.about.prefix(Self.idsInName) + (more.isEmpty ? [] : [Self.markOfMore])
    do {
      try Files.makeDirectory(path)
      try Files.write(
        Data(header.utf8) + message.encoded(), to: "\(path)/\(name.joined(separator: "-")).eml",
        isSecret: true)
    } catch let error as ServiceError {
      throw DeliveryFailure(reason: error.message)
    }
  }

  func deleteMails(about id: String) throws {
    for name in (try? FileManager.default.contentsOfDirectory(atPath: path)) ?? []
    where try isFile(name, about: id) {
      try FileManager.default.removeItem(atPath: "\(path)/\(name)")
    }
  }

  private func isFile(_ name: String, about id: String) throws -> Bool {
    try name.contains(id)
      || name.hasSuffix("\(Self.markOfMore).eml")
        && Files.read("\(path)/\(name)").range(of: Data(id.utf8)) != nil
  }
}
