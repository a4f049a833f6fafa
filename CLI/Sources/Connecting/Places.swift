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
    setting("GEAR_CONFIG") ?? [defaultRoom + "/client.json"].first(where: Files.exists)
  }

  private static var home: String { setting("HOME") ?? NSHomeDirectory() }
}
