/// A command's `--name VALUE`, or a switch.
struct Option: Sendable {
  let name: String
  /// What its value is called. Nil for a switch.
  let value: String?
  let help: String
  var repeats = false

  init(_ name: String, _ value: String? = nil, help: String, repeats: Bool = false) {
    self.name = name
    self.value = value
    self.help = help
    self.repeats = repeats
  }

  static let json = Option("json", help: "print JSON, for scripts")
  static let room = Option(
    "room", "ROOM", help: "a room's name or id (default: GEAR_ROOM, else the oldest)")
  static let roomData = Option(
    "data", "DIR", help: "the room's folder (default: the one that holds GEAR_CONFIG)")
  static let data = Option(
    "data", "DIR", help: "the room's folder (default: ~/.local/share/gearbus)")
  static let override = Option(
    "override", "REASON", help: "go against a room rule; the reason is recorded")
  static let custom = Option("custom", "NAME=VALUE", help: "a field of your own", repeats: true)
  static let archived = Option(
    "archived", "yes|no", help: "hide it from lists and from booking, and keep its history")
}
