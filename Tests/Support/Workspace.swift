import Foundation
import GearbusClient

package enum Project {
  package static let root = URL(filePath: #filePath).deletingLastPathComponent()
    .deletingLastPathComponent().deletingLastPathComponent().path

  /// A Python that has Debian's packages and those that `scripts/install test` takes from PyPI.
  package static let python = root + "/.build/python/bin/python"

  /// Public sample data, which lies beside the checkout and is not part of it.
  package static func publicData(_ name: String) -> String { root + "/../shared/data/" + name }
  package static var hasPublicData: Bool {
    Files.exists(publicData("inventory/snipe-it-assets.csv"))
  }
}

/// A folder that is deleted with this object.
package final class TemporaryFolder: Sendable {
  package let path = NSTemporaryDirectory() + "gearbus-test-" + [UInt8].random(count: 6).hex

  package init() throws { try Files.makeDirectory(path) }
  deinit { try? FileManager.default.removeItem(atPath: path) }

  /// Writes a file in it, and returns its path.
  package func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
    try Files.write(bytes, to: "\(path)/\(name)")
    return "\(path)/\(name)"
  }
}

/// What a program did.
package struct Outcome: Sendable {
  package var status: Int32
  package var output: String
  package var errors: String

  package var json: JSONValue {
    get throws { try JSON.decode(JSONValue.self, from: Array(output.utf8)) }
  }
}

/// Runs a program to its end, off the threads that tasks share.
package func execute(_ words: [String], input: String = "", environment: [String: String]? = nil)
  async throws -> Outcome
{
  let folder = try TemporaryFolder()
  let paths = try [
    folder.write("in", input.utf8), folder.write("out", []), folder.write("err", []),
  ]
  // Foundation's Process reads past a buffer when a thousand descriptors are open, as they are here.
  let script = #"exec <"$0" >"$1" 2>"$2"; shift 2; exec "$@""#
  let arguments = (["sh", "-c", script] + paths + words).map { strdup($0) }
  let settings = (environment ?? ProcessInfo.processInfo.environment).map { strdup("\($0)=\($1)") }
  defer { for text in arguments + settings { free(text) } }
  var attributes = posix_spawnattr_t()
  var signals = (blocked: sigset_t(), reset: sigset_t())
  posix_spawnattr_init(&attributes)
  defer { posix_spawnattr_destroy(&attributes) }
  sigfillset(&signals.reset)
  posix_spawnattr_setsigmask(&attributes, &signals.blocked)
  posix_spawnattr_setsigdefault(&attributes, &signals.reset)
  posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF))
  var id: pid_t = 0
  guard posix_spawn(&id, "/bin/sh", nil, &attributes, arguments + [nil], settings + [nil]) == 0
  else { throw ServiceError(.internal, "Cannot run \(words).") }
  let ended = Latch<Int32>()
  Thread.detachNewThread { [id] in
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0, errno == EINTR {}
    ended.open(status & 0x7F == 0 ? status >> 8 : status & 0x7F)
  }
  let status = try await ended.wait()
  let texts = try paths.map { String(decoding: try Files.read($0, limit: 1 << 28), as: UTF8.self) }
  withExtendedLifetime(folder) {}
  return Outcome(status: status, output: texts[1], errors: texts[2])
}

/// Runs Python on a file at `path`. Gives the file as it is afterwards, and what was printed.
package func python(_ script: String, on file: Data = Data(), named name: String = "file")
  async throws -> (file: Data, output: String)
{
  let folder = try TemporaryFolder()
  let path = try folder.write(name, file)
  let outcome = try await execute([
    Project.python, "-c", "import sys\npath = sys.argv[1]\n" + script, path,
  ])
  guard outcome.status == 0 else { throw ServiceError(.internal, outcome.errors) }
  return try withExtendedLifetime(folder) { (try Files.read(path, limit: 1 << 26), outcome.output) }
}

/// A PDF, as a program that did not write it reads it.
package struct ReadPDF: Sendable {
  package var text: String
  /// The first page, whose ink shows as paths.
  package var svg: String
  /// Its page size and its pictures.
  package var facts: String

  package init(_ pdf: Data) async throws {
    let folder = try TemporaryFolder()
    let path = try folder.write("document.pdf", pdf)
    text = try await execute(["pdftotext", "-layout", path, "-"]).output
    svg = try await execute(["pdftocairo", "-svg", "-f", "1", "-l", "1", path, "-"]).output
    facts = try await execute(["sh", "-c", "pdfinfo $0; pdfimages -list $0", path]).output
    withExtendedLifetime(folder) {}
  }

  /// What a decoder reads in it, printed at 300 dots an inch.
  package static func codes(in pdf: Data) async throws -> [String] {
    let folder = try TemporaryFolder()
    let script =
      "pdftoppm -r 300 -gray $0 $0-page && zbarimg --quiet --raw --nodbus -Sdisable -Sqrcode.enable $0-page*"
    let output = try await execute(["sh", "-c", script, folder.write("document.pdf", pdf)]).output
    return withExtendedLifetime(folder) { output.split(separator: "\n").map(String.init).sorted() }
  }

  package var hasVectorInk: Bool {
    svg.contains(/stroke-linecap(:|=")round/) && !svg.contains("<image")
  }
}
