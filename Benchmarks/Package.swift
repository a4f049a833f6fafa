// swift-tools-version: 6.0
import PackageDescription

// A package of its own, so that what is measured is only what an outsider can call.
let package = Package(
  name: "GearbusBenchmarks",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "Gearbus", path: "..")],
  targets: [
    .executableTarget(
      name: "gearbus-echo",
      dependencies: [
        .product(name: "GearbusServiceHost", package: "Gearbus"),
        .product(name: "GearbusZeroMQ", package: "Gearbus"),
      ],
      path: "bus/gearbus")
  ]
)
