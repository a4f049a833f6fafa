import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

@Suite struct WebFileTests {
  private func files(_ contents: [String: String]) throws -> WebFiles {
    let folder = try TemporaryFolder()
    for (name, text) in contents {
      try Data(text.utf8).write(to: URL(filePath: "\(folder.path)/\(name)"))
    }
    return try withExtendedLifetime(folder) { try WebFiles(folder: folder.path) }
  }

  private func get(_ path: String, from files: WebFiles, headers: [String: String] = [:]) throws
    -> (code: Int, text: String, headers: [String: String])
  {
    let response = try files.respond(
      to: HTTPRequest(
        method: "GET", path: path, headers: headers, peer: #require(NetworkAddress("127.0.0.1"))))
    return (
      response.status, String(decoding: response.body, as: UTF8.self),
      Dictionary(response.allHeaders.map { ($0, $1) }) { $1 }
    )
  }

  @Test func theBuildLeavesEveryFileThatThePagesNameAndNoLooseModule() throws {
    let built = try WebFiles(folder: GatewaySettings(.init(settings: [:])).webFolder)
    for page in ["/", "/account"] {
      let paths = try get(page, from: built).text.matches(of: /(?:href|src)="(\/[^"]+)"/)
      #expect(paths.count >= 3)
      for path in paths {
        let reply = try get(String(path.1), from: built, headers: ["accept-encoding": "gzip"])
        #expect(reply.headers["Content-Encoding"] == "gzip", "\(path.1)")
      }
    }
    #expect(try get("/desk/main.js", from: built).text.contains("Loan agreement"))
    #expect(throws: ServiceError.self) { try get("/desk/data/api.js", from: built) }
  }

  @Test(arguments: [
    ("gzip, deflate, br", true), ("br;q=1, GZIP ; q=0.5", true), ("gzip;q=0", false),
    ("identity", false), ("", false), (";,;", false),
  ])
  func theCompressedCopyGoesOnlyToAClientThatTakesIt(accepted: String, isCompressed: Bool) throws {
    let files = try files(["a.js": "plain", "a.js.gz": "small"])
    let reply = try get("/a.js", from: files, headers: ["accept-encoding": accepted])
    #expect(reply.text == (isCompressed ? "small" : "plain"))
    #expect(reply.headers["Content-Encoding"] == (isCompressed ? "gzip" : nil))
    #expect(reply.headers["Content-Type"] == "text/javascript; charset=utf-8")
    #expect(reply.headers["Vary"] == "Accept-Encoding")
  }

  @Test func aFolderThatWasNotBundledIsServedAsItIs() throws {
    let files = try files(["index.html": "first", "account.html": "second", "notes.txt": "third"])
    let page = try get("/", from: files, headers: ["accept-encoding": "gzip"])
    #expect(page.text == "first")
    #expect(page.headers["Content-Encoding"] == nil)
    #expect(page.headers["Content-Security-Policy"] == HTTPResponse.pagePolicy)
    #expect(try get("/account", from: files).text == "second")
    #expect(throws: ServiceError.self) { try get("/notes.txt", from: files) }
  }

  @Test func aClientThatHasTheSameEncodingOfAFileGetsNoBody() throws {
    let files = try files(["a.js": "plain", "a.js.gz": "small"])
    let gzip = ["accept-encoding": "gzip"]
    let tag = try #require(get("/a.js", from: files, headers: gzip).headers["ETag"])
    let same = try get("/a.js", from: files, headers: gzip.merging(["if-none-match": tag]) { $1 })
    #expect((same.code, same.text) == (304, ""))
    let other = try get("/a.js", from: files, headers: ["if-none-match": tag])
    #expect((other.code, other.text) == (200, "plain"))
  }

  @Test func theServiceWorkerIsToldEachFileAndChangesWithAny() throws {
    let first = try files(["worker.js": "work()", "worker.js.gz": "small", "a.js": "1"])
    let worker = try get("/worker.js", from: first, headers: ["accept-encoding": "gzip"])
    #expect(worker.text == #"const FILES = {"/a.js":"\"6b86b273ff34fce19d6b804e\""};"# + "\nwork()")
    #expect(worker.headers["Content-Security-Policy"] == HTTPResponse.pagePolicy)
    let second = try files(["worker.js": "work()", "a.js": "2"])
    #expect(try get("/worker.js", from: second).headers["ETag"] != worker.headers["ETag"])
  }

  @Test func aFolderWithNoFilesNamesTheSetting() throws {
    let error = #expect(throws: ServiceError.self) { try files([:]) }
    #expect(error?.message.contains("GEAR_WEB") == true)
  }
}
