import Foundation
import GearbusBusContracts
import GearbusMessaging

/// How far an upload or a download has come.
public struct TransferProgress: Hashable, Sendable {
  /// How many bytes have been transferred so far.
  public let completedBytes: Int64
  /// The size of the whole file.
  public let totalBytes: Int64
}

extension ServiceClient {
  /// Uploads a local file to a service that serves files, holding one chunk in memory at a time.
  public func upload(
    _ file: URL, to service: String, contentType: String = "application/octet-stream",
    progress: (TransferProgress) -> Void = { _ in }
  ) async throws -> StoredFile {
    let handle = try FileHandle(forReadingFrom: file)
    defer { try? handle.close() }
    let size = Int64(try handle.seekToEnd())
    try handle.seek(toOffset: 0)
    let request = BeginUpload(
      service: service, name: file.lastPathComponent, contentType: contentType, size: size)
    return try await upload(request, progress: progress) {
      try handle.read(upToCount: $0) ?? Data()
    }
  }

  /// Uploads bytes that are in memory.
  public func upload(
    _ data: Data, named name: String, to service: String,
    contentType: String = "application/octet-stream",
    progress: (TransferProgress) -> Void = { _ in }
  ) async throws -> StoredFile {
    var rest = data[...]
    let request = BeginUpload(
      service: service, name: name, contentType: contentType, size: Int64(data.count))
    return try await upload(request, progress: progress) { count in
      defer { rest = rest.dropFirst(count) }
      return rest.prefix(count)
    }
  }

  /// Downloads a file, passing it to `receive` a chunk at a time.
  @discardableResult
  public func download(
    _ id: StoredFile.ID, from service: String, progress: (TransferProgress) -> Void = { _ in },
    receive: (Data) async throws -> Void
  ) async throws -> StoredFile {
    var offset: Int64 = 0
    while true {
      let response = try await send(DownloadChunk(service: service, id: id, offset: offset))
      let file = response.reply
      let chunk = response.attachments.first ?? Data()
      guard !chunk.isEmpty || offset == file.size else {
        throw ServiceError(.internal, "\(service) sent only \(offset) of \(file.size) bytes.")
      }
      try await receive(chunk)
      offset += Int64(chunk.count)
      progress(TransferProgress(completedBytes: offset, totalBytes: file.size))
      if offset >= file.size { return file }
    }
  }

  /// Downloads to a local file, which appears only when it is whole.
  @discardableResult
  public func download(
    _ id: StoredFile.ID, from service: String, to file: URL,
    progress: (TransferProgress) -> Void = { _ in }
  ) async throws -> StoredFile {
    let partial = "\(file.path).\([UInt8].random(count: 4).hex).part"
    try Files.write([], to: partial)
    defer { unlink(partial) }
    let handle = try FileHandle(forWritingTo: URL(filePath: partial))
    defer { try? handle.close() }
    let stored = try await download(id, from: service, progress: progress) {
      try handle.write(contentsOf: $0)
    }
    try handle.synchronize()
    try Files.move(partial, to: file.path)
    return stored
  }

  private func upload(
    _ request: BeginUpload, progress: (TransferProgress) -> Void, read: (Int) throws -> Data
  ) async throws -> StoredFile {
    var file = try await call(request)
    progress(TransferProgress(completedBytes: 0, totalBytes: file.size))
    while !file.isComplete {
      let chunk = try read(Int(min(Int64(StoredFile.chunkBytes), file.size - file.received)))
      guard !chunk.isEmpty else {
        throw ServiceError(.invalid, "\(request.name) got shorter during the upload.")
      }
      let next = UploadChunk(service: request.service, id: file.id, offset: file.received)
      file = try await send(next, attachments: [chunk]).reply
      progress(TransferProgress(completedBytes: file.received, totalBytes: file.size))
    }
    return file
  }
}
