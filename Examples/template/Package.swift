// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Notes",
  platforms: [.macOS(.v15)],
  // Outside this repository: .package(url: "file:///path/to/Gearbus", branch: "main")
  dependencies: [.package(name: "Gearbus", path: "../..")],
  targets: [
    // What callers import. It links no C.
    .target(
      name: "NotesContract", dependencies: [.product(name: "GearbusClient", package: "Gearbus")]),
    .target(
      name: "NotesService",
      dependencies: ["NotesContract", .product(name: "GearbusDatabase", package: "Gearbus")]),
    .executableTarget(name: "gear-notes", dependencies: ["NotesService"]),
    .testTarget(name: "NotesTests", dependencies: ["NotesService"]),
  ]
)
