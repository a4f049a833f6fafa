import Foundation
import GearbusCrypto
import GearbusServiceHost

/// The gateway's own pages, styles and scripts. They are read once, so no request names a path on disk.
struct WebFiles: Sendable {
  private static let types = [
    "html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
  ]
  private static let worker = "/worker.js"

  private var responses: [String: (response: HTTPResponse, tag: String)] = [:]

  init(folder: String) throws {
    let real = URL(filePath: folder).resolvingSymlinksInPath().path
    guard let names = try? FileManager.default.subpathsOfDirectory(atPath: real), !names.isEmpty
    else {
      throw ServiceError(
        .invalid, "The web files are not in \(folder). Set GEAR_WEB to their folder.")
    }
    for name in names {
      guard let type = Self.types[String(name.split(separator: ".").last ?? "")] else { continue }
      let path = "/" + (name == "index.html" ? "" : name.replacing(/\.html$/, with: ""))
      add(Array(try Files.read("\(folder)/\(name)")), at: path, type: type)
    }
    // The service worker is told what to keep. A change to any file thus changes the worker, which
    // is how a browser learns of it.
    guard let script = responses.removeValue(forKey: Self.worker)?.response.body else { return }
    let tags = responses.mapValues { JSONValue.string($0.tag) }
    add(
      Array("const FILES = ".utf8) + (try JSON.encode(JSONValue.object(tags))) + Array(";\n".utf8)
        + script,
      at: Self.worker, type: "text/javascript")
  }

  func respond(to request: HTTPRequest) throws -> HTTPResponse {
    guard case (var response, let tag)? = responses[request.path] else {
      throw ServiceError(.notFound, "There is nothing at this address.")
    }
    if request.headers["if-none-match"] == tag {
      response.status = 304
      response.body = []
    }
    return response
  }

  private mutating func add(_ bytes: [UInt8], at path: String, type: String) {
    let tag = "\"\(Digest.sha256(bytes).prefix(12).hex)\""
    var response =
      type == "text/html"
      ? HTTPResponse(page: bytes) : HTTPResponse(contentType: type + "; charset=utf-8", body: bytes)
    // A worker goes by the policy that it came with.
    if path == Self.worker {
      response = response.with("Content-Security-Policy", HTTPResponse.pagePolicy)
    }
    responses[path] = (response.with("ETag", tag).with("Cache-Control", "no-cache"), tag)
  }
}
