import Foundation
import GearbusServiceHost

/// Where `gear` keeps and looks for its files.
enum Places {
  static func setting(_ name: String) -> String? {
    ProcessInfo.processInfo.environment[name]?.nonEmpty
  }

  static var defaultRoom: String {
    (setting("XDG_DATA_HOME") ?? home + "/.local/share") + "/gearbus"
  }
  static var signIns: String { (setting("XDG_STATE_HOME") ?? home + "/.local/state") + "/gearbus" }

  /// The `client.json` to use. Nil when no room is configured.
  static var configuration: String? {
    setting("GEAR_CONFIG") ?? [connection, defaultRoom + "/client.json"].first(where: Files.exists)
  }

  /// Where `gear connect` keeps the room that it was pointed at.
  static var connection: String {
    (setting("XDG_CONFIG_HOME") ?? home + "/.config") + "/gearbus/client.json"
  }

  /// The path of an executable that lies beside `gear`.
  static func sibling(_ name: String) throws -> String {
    let own = (Bundle.main.executableURL ?? URL(filePath: CommandLine.arguments[0]))
      .resolvingSymlinksInPath()
    let path = "\(own.deletingLastPathComponent().path)/\(name)"
    guard Files.exists(path) else {
      throw ServiceError(
        .unavailable,
        "\(path) is missing. `swift build` makes all the executables; `swift run` makes only one.")
    }
    return path
  }

  private static var home: String { setting("HOME") ?? NSHomeDirectory() }
}
