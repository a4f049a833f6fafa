import Foundation
import GearbusServiceHost

/// A file for a reply or a mail.
struct Attachment: Sendable {
  static let pdfType = "application/pdf"

  var data: Data
  var name: String
  var contentType: String

  init(_ data: Data, named name: String, type: String) {
    self.data = data
    self.name = name
    contentType = type
  }

  var document: DrawnDocument { DrawnDocument(fileName: name, contentType: contentType) }
  var response: Response<DrawnDocument> { Response(document, attachments: [data]) }
}
