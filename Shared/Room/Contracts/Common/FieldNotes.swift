/// What `describe` says about fields that many operations have.
extension [String: String] {
  static let editing = [
    "version": "refuses the change if the thing is no longer at this version",
    "clear": "names of optional numbers and dates to remove; an empty text removes a text",
  ]

  static let overriding = ["override": "for staff: the reason for going against a room rule"]

  static func listing(sort: String, include: String? = nil) -> Self {
    ["sort": "\(sort); a leading - reverses it", "include": include].compactMapValues(\.self)
  }

  static func + (first: Self, second: Self) -> Self { first.merging(second) { $1 } }
}
