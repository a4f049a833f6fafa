// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Greeter",
  platforms: [.macOS(.v15)],
  // Outside this repository: .package(url: "file:///path/to/Gearbus", branch: "main")
  dependencies: [.package(name: "Gearbus", path: "../..")],
  targets: [
    .executableTarget(
      name: "greeter", dependencies: [.product(name: "GearbusBusHost", package: "Gearbus")]),
    .executableTarget(
      name: "room-list", dependencies: [.product(name: "GearbusClient", package: "Gearbus")]),
  ]
)
