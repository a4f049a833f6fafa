import Foundation
import GearbusServiceHost

/// `/api/v1/files/SERVICE`: a service's files, streamed through its chunk operations.
struct FileRoutes: Sendable {
  let catalog: ServiceCatalog
  let context: RequestContext
  let service: String

  func upload() async throws -> HTTPResponse {
    let request = context.request
    _ = try await catalog.operation(BeginUpload.route.name(in: service))
    guard let size = request.headers["content-length"].flatMap({ Int64($0) }) else {
      return HTTPResponse(ServiceError(.invalid, "An upload needs a Content-Length."), code: 411)
    }
    let begin = BeginUpload(
      service: service, name: request.parameters["name"] ?? "file",
      contentType: request.headers["content-type"] ?? "application/octet-stream", size: size)
    var file = try await context.withClient { try await $0.call(begin) }
    while let part = try await request.nextPart() {
      let next = UploadChunk(service: service, id: file.id, offset: file.received)
      file = try await context.withClient {
        try await $0.send(next, attachments: [Data(part)]).reply
      }
    }
    return try HTTPResponse(json: file)
  }

  func download(_ id: StoredFile.ID) async throws -> HTTPResponse {
    _ = try await catalog.operation(DownloadChunk.route.name(in: service))
    let chunk: @Sendable (Int64) async throws -> Response<StoredFile> = { offset in
      try await context.withClient {
        try await $0.send(DownloadChunk(service: service, id: id, offset: offset))
      }
    }
    let first = try await chunk(0)
    var response = HTTPResponse(file: first.reply.name, type: first.reply.contentType)
    context.beginStreaming()
    response.stream = { write in
      var part = first.attachments.first ?? Data()
      var offset = Int64(0)
      while !part.isEmpty {
        try await write(Array(part))
        offset += Int64(part.count)
        part =
          offset < first.reply.size ? try await chunk(offset).attachments.first ?? Data() : Data()
      }
    }
    return response
  }
}
