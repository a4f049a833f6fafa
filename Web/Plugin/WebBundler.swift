import Foundation
import PackagePlugin

/// Runs Web/bundle whenever the web app has changed. Its output becomes a resource of the gateway.
@main struct WebBundler: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    let script = context.package.directoryURL.appending(path: "Web/bundle")
    let sources = context.package.directoryURL.appending(path: "Web/Sources")
    let output = context.pluginWorkDirectoryURL.appending(path: "Web")
    let names = try FileManager.default.subpathsOfDirectory(atPath: sources.path)
    return [
      .buildCommand(
        displayName: "Bundling the web app",
        executable: URL(filePath: "/bin/sh"),
        arguments: ["-c", #"rm -rf "$1" && bash "$0" "$1""#, script.path, output.path],
        inputFiles: [script] + names.map { sources.appending(path: $0) },
        outputFiles: [output])
    ]
  }
}
