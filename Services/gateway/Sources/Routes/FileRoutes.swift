import Foundation
import GearbusServiceHost

/// `/api/v1/files/SERVICE`: a service's files, streamed through its chunk operations.
struct FileRoutes: Sendable {
  let bus: Bus
  let visitor: Visitor
  let service: String

  func upload() async throws -> HTTPResponse {
    let request = visitor.request
    _ = try await bus.operation(BeginUpload.route.name(in: service))
    guard let size = request.headers["content-length"].flatMap({ Int64($0) }) else {
      return HTTPResponse(ServiceError(.invalid, "An upload needs a Content-Length."), code: 411)
    }
    let begin = BeginUpload(
      service: service, name: request.parameters["name"] ?? "file",
      contentType: request.headers["content-type"] ?? "application/octet-stream", size: size)
    var file = try await visitor.calling { try await $0.call(begin) }
    while let part = try await request.nextPart() {
      let next = UploadChunk(service: service, id: file.id, offset: file.received)
      file = try await visitor.calling { try await $0.send(next, attachments: [Data(part)]).reply }
    }
    return try HTTPResponse(json: file)
  }

  func download(_ id: StoredFile.ID) async throws -> HTTPResponse {
    _ = try await bus.operation(DownloadChunk.route.name(in: service))
    let chunk: @Sendable (Int64) async throws -> Response<StoredFile> = { offset in
      try await visitor.calling {
        try await $0.send(DownloadChunk(service: service, id: id, offset: offset))
      }
    }
    let first = try await chunk(0)
    var response = HTTPResponse(file: first.reply.name, type: first.reply.contentType)
    visitor.isStreaming.withLock { $0 = true }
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

/// `/s/SECRET`: a shared link. A browser gets its page, and any other client its first item.
/// `/s/SECRET/N` is an item.
struct LinkRoute: Sendable {
  let visitor: Visitor

  func respond() async throws -> HTTPResponse {
    let request = visitor.request
    let parts = request.path.split(separator: "/").dropFirst().map(String.init)
    let item =
      parts.count > 1
      ? Int(parts[1]) ?? -1 : request.preferred(among: ["text/html"]) == nil ? 0 : nil
    // What the page itself loads or leads to is no further view.
    let open = OpenLink(
      secret: parts.first ?? "", item: item,
      counts: request.method == "GET" && request.headers["sec-fetch-site"] != "same-origin")
    let first = try await visitor.stranger.send(open)
    let document = first.reply.document
    let bytes = Array(first.attachments.first ?? Data())
    var response =
      first.reply.isPage
      ? HTTPResponse(page: bytes)
      : HTTPResponse(file: document.fileName, type: document.contentType, body: bytes)
    response.headers += [("X-Robots-Tag", "noindex"), ("Vary", "Accept")]
    guard let rest = first.reply.next else { return response }
    response.stream = { write in
      var open = open
      open.offset = rest
      try await write(bytes)
      while open.offset != nil {
        let part = try await visitor.stranger.send(open)
        try await write(Array(part.attachments.first ?? Data()))
        open.offset = part.reply.next
      }
    }
    return response
  }
}
