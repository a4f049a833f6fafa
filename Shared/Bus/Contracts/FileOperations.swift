import GearbusMessaging

/// A file that a service keeps.
public struct StoredFile: Codable, Hashable, Sendable {
  /// An id that cannot be mixed up with that of another type.
  public typealias ID = Identifier<StoredFile>
  /// The most bytes in one chunk.
  public static let chunkBytes = 1 << 20
  /// The largest file that can be uploaded, in bytes.
  public static let sizeLimit: Int64 = 1 << 30

  /// The id by which to download or delete it, from the service that keeps it.
  public var id: ID
  /// The name to save it under, as its uploader gave it.
  public var name: String
  /// Its media type, such as `application/pdf`, as its uploader gave it.
  public var contentType: String
  /// Its full length in bytes.
  public var size: Int64
  /// How many bytes have been uploaded, which is the offset of the next chunk.
  public var received: Int64

  /// Builds one from its fields, as the service or a test's stub does.
  public init(id: ID, name: String, contentType: String, size: Int64, received: Int64) {
    self.id = id
    self.name = name
    self.contentType = contentType
    self.size = size
    self.received = received
  }

  /// Whether all of it has been uploaded, so that it can be downloaded.
  public var isComplete: Bool { received == size }
}

/// Announces a file, whose bytes then follow in `UploadChunk`. One that is not complete after a
/// day is dropped.
public struct BeginUpload: StandardRequest {
  /// The new, empty file, whose id the chunks need.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "*.beginUpload", access: .member.or(.anyService), effect: .write,
    summary: "Announces a file that will follow in chunks.")
  /// A valid request, which `gear describe` shows.
  public static let example = BeginUpload(
    service: "notes", name: "manual.pdf", contentType: "application/pdf", size: 2_500_000)

  private enum CodingKeys: String, CodingKey { case name, contentType, size }

  /// The name of the service that is to keep the file.
  public var service: String = ""
  /// The file's name, up to 255 characters.
  public var name: String
  /// Its media type, such as `application/pdf`.
  public var contentType: String
  /// Its full length in bytes, which counts towards the caller's quota at once.
  public var size: Int64

  /// Asks to start an upload. `ServiceClient.upload` does this and sends the chunks too.
  public init(service: String, name: String, contentType: String, size: Int64) {
    self.service = service
    self.name = name
    self.contentType = contentType
    self.size = size
  }

  /// Throws `invalid` for a bad name, type or size, and `tooLarge` above `StoredFile.sizeLimit`.
  public func validate() throws {
    try Check.name(name, field: "name", maxLength: 255)
    try Check.name(contentType, field: "contentType")
    try Check.range(size, 0 ... .max, field: "size")
    guard size <= StoredFile.sizeLimit else {
      throw ServiceError(.tooLarge, field: "size", "may be at most \(StoredFile.sizeLimit) bytes")
    }
  }
}

/// Adds the attachment to a file, at the offset that the file has reached.
public struct UploadChunk: StandardRequest {
  /// The file, with `received` advanced past this chunk.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "*.uploadChunk", access: .member.or(.anyService), effect: .write,
    summary: "Adds the attachment, up to 1 MiB, to a file.")
  /// A valid request, which `gear describe` shows.
  public static let example = UploadChunk(service: "notes", id: "fil_1", offset: 0)

  private enum CodingKeys: String, CodingKey { case id, offset }

  /// The name of the service that keeps the file.
  public var service = ""
  /// The file, as `BeginUpload` returned it.
  public var id: StoredFile.ID
  /// Where the chunk starts, in bytes. Anything but the file's `received` is a `conflict`.
  public var offset: Int64

  /// Asks to append the call's one attachment, of at most `StoredFile.chunkBytes`.
  public init(service: String, id: StoredFile.ID, offset: Int64) {
    self.service = service
    self.id = id
    self.offset = offset
  }
}

/// Fetches a part of a file, from an offset, as the attachment. It is empty at the file's end.
public struct DownloadChunk: StandardRequest {
  /// The file's name, type and size. The chunk is the attachment.
  public typealias Reply = StoredFile
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "*.downloadChunk", access: .member.or(.anyService), effect: .read,
    summary: "Gives up to 1 MiB of a file as the attachment.")
  /// A valid request, which `gear describe` shows.
  public static let example = DownloadChunk(service: "notes", id: "fil_1", offset: 0)

  private enum CodingKeys: String, CodingKey { case id, offset }

  /// The name of the service that keeps the file.
  public var service = ""
  /// The file to read, whose upload must be complete.
  public var id: StoredFile.ID
  /// Where to start, in bytes from 0 to the file's size.
  public var offset: Int64

  /// Asks for one chunk. `ServiceClient.download` fetches all of them.
  public init(service: String, id: StoredFile.ID, offset: Int64) {
    self.service = service
    self.id = id
    self.offset = offset
  }
}

/// Deletes a stored file. Its uploader may, and so may those who are staff in every room.
public struct DeleteFile: StandardRequest {
  /// Success carries no data.
  public typealias Reply = NoReply
  /// The operation's name, who may call it, and whether it writes.
  public static let route = Route(
    "*.deleteFile", access: .member.or(.anyService), effect: .write, summary: "Deletes a file.")
  /// A valid request, which `gear describe` shows.
  public static let example = DeleteFile(service: "notes", id: "fil_1")

  private enum CodingKeys: String, CodingKey { case id }

  /// The name of the service that keeps the file.
  public var service = ""
  /// The file to delete, whether or not its upload is complete.
  public var id: StoredFile.ID

  /// Asks to delete one file.
  public init(service: String, id: StoredFile.ID) {
    self.service = service
    self.id = id
  }
}
