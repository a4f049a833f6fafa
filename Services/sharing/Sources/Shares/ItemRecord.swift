import GearbusInk
import GearbusServiceHost

/// One shared thing, which whoever shared it was allowed to read. It is stored as JSON, in which
/// the cases and their labels are keys, and is made into a file when it is delivered or opened.
enum ItemRecord: Codable, Sendable {
  /// An upload that is complete.
  struct File: Codable, Sendable {
    var id: StoredFile.ID
    var name: String
    var contentType: String
    var size: Int64
    /// Always `size`. A replica of release 1.0.0 cannot read a record without it.
    var received: Int64

    init(_ file: StoredFile) {
      id = file.id
      name = file.name
      contentType = file.contentType
      size = file.size
      received = file.received
    }
  }

  case text(String)
  case file(File)
  case drawing([Stroke])
  case booking(Booking.ID)
  case agreement(HandOver.ID, of: Booking.ID)
  case calendar(room: Room.ID, person: Person.ID?, model: GearModel.ID?, name: String)

  var kind: ShareContent.Kind {
    switch self {
    case .text: .text
    case .file: .file
    case .drawing: .drawing
    case .booking: .booking
    case .agreement: .agreement
    case .calendar: .calendar
    }
  }

  var uploadedBytes: Int64 { if case .file(let file) = self { file.size } else { 0 } }
}
