import GearbusMessaging

/// A file that a service keeps.
public struct StoredFile: Codable, Hashable, Sendable {
  public typealias ID = Identifier<StoredFile>
  /// The most bytes in one chunk.
  public static let chunkBytes = 1 << 20
  public static let sizeLimit: Int64 = 1 << 30

  public var id: ID
  public var name: String
  public var contentType: String
  public var size: Int64
  /// How much of it has been uploaded.
  public var received: Int64

  public init(id: ID, name: String, contentType: String, size: Int64, received: Int64) {
    self.id = id
    self.name = name
    self.contentType = contentType
    self.size = size
    self.received = received
  }

  public var isComplete: Bool { received == size }
}

/// Announces a file, whose bytes then follow in `UploadChunk`. One that is not complete after a
/// day is dropped.
public struct BeginUpload: StandardRequest {
  public typealias Reply = StoredFile
  public static let route = Route(
    "*.beginUpload", access: .member.or(.anyService), effect: .write,
    summary: "Announces a file that will follow in chunks.")
  public static let example = BeginUpload(
    service: "notes", name: "manual.pdf", contentType: "application/pdf", size: 2_500_000)

  private enum CodingKeys: String, CodingKey { case name, contentType, size }

  public var service: String = ""
  public var name: String
  public var contentType: String
  public var size: Int64

  public init(service: String, name: String, contentType: String, size: Int64) {
    self.service = service
    self.name = name
    self.contentType = contentType
    self.size = size
  }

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
  public typealias Reply = StoredFile
  public static let route = Route(
    "*.uploadChunk", access: .member.or(.anyService), effect: .write,
    summary: "Adds the attachment, up to 1 MiB, to a file.")
  public static let example = UploadChunk(service: "notes", id: "fil_1", offset: 0)

  private enum CodingKeys: String, CodingKey { case id, offset }

  public var service = ""
  public var id: StoredFile.ID
  public var offset: Int64

  public init(service: String, id: StoredFile.ID, offset: Int64) {
    self.service = service
    self.id = id
    self.offset = offset
  }
}

/// Fetches a part of a file, from an offset, as the attachment. It is empty at the file's end.
public struct DownloadChunk: StandardRequest {
  public typealias Reply = StoredFile
  public static let route = Route(
    "*.downloadChunk", access: .member.or(.anyService), effect: .read,
    summary: "Gives up to 1 MiB of a file as the attachment.")
  public static let example = DownloadChunk(service: "notes", id: "fil_1", offset: 0)

  private enum CodingKeys: String, CodingKey { case id, offset }

  public var service = ""
  public var id: StoredFile.ID
  public var offset: Int64

  public init(service: String, id: StoredFile.ID, offset: Int64) {
    self.service = service
    self.id = id
    self.offset = offset
  }
}

/// Deletes a file.
public struct DeleteFile: StandardRequest {
  public typealias Reply = NoReply
  public static let route = Route(
    "*.deleteFile", access: .member.or(.anyService), effect: .write, summary: "Deletes a file.")
  public static let example = DeleteFile(service: "notes", id: "fil_1")

  private enum CodingKeys: String, CodingKey { case id }

  public var service = ""
  public var id: StoredFile.ID

  public init(service: String, id: StoredFile.ID) {
    self.service = service
    self.id = id
  }
}
