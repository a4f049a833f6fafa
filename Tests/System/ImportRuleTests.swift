import Foundation
import GearbusTestSupport
import Testing

/// The boundaries between modules, read from the import lines.
@Suite struct ImportRuleTests {
  /// What each folder, such as `Shared/Client`, imports.
  private let imports: [String: Set<String>]

  init() throws {
    var imports: [String: Set<String>] = [:]
    for top in ["Shared", "Services", "CLI"] {
      for file in try FileManager.default.subpathsOfDirectory(atPath: "\(Project.root)/\(top)")
      where file.hasSuffix(".swift") {
        let lines = String(
          decoding: try Files.read("\(Project.root)/\(top)/\(file)"), as: UTF8.self
        ).split(separator: "\n")
        let names = lines.filter { $0.contains("import ") }.compactMap {
          $0.wholeMatch(of: /\s*(?:@\w+ )*import (\w+)/).map { String($0.1) }
        }
        imports["\(top)/\(file.prefix { $0 != "/" })", default: []].formUnion(names)
      }
    }
    self.imports = imports
  }

  @Test func whatAnAppImportsHasNoC() throws {
    let pure = ["Messaging", "Ink", "Contracts", "Client", "HTTP"]
    let allowed = Set(
      pure.map { "Gearbus" + $0 } + [
        "Foundation", "FoundationNetworking", "Dispatch", "Darwin", "Glibc",
      ])
    for name in pure { #expect(try #require(imports["Shared/" + name]).subtracting(allowed) == []) }
  }

  @Test func eachCLibraryHasOneImporter() {
    let libraries = Set(imports.values.joined().filter { $0.hasPrefix("CGearbus") })
    #expect(!libraries.isEmpty)
    for library in libraries {
      #expect(imports.filter { $1.contains(library) }.count == 1, "\(library)")
    }
  }

  @Test(arguments: coreServices) func onlyItsOwnMainImportsAService(name: String) {
    #expect(
      imports.filter { $1.contains("Gearbus" + name.capitalized) }.map(\.key) == [
        "Services/" + name
      ])
  }
}
