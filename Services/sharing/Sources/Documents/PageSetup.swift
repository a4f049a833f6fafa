import GearbusDrawing
import GearbusServiceHost

/// What all of a room's documents share. It stays on the drawing lane.
struct PageSetup {
  let roomName: String
  let paper: DocumentSettings.Paper
  let logo: Logo?
  let fonts: FontLibrary
}

extension DocumentSettings.Paper {
  /// In points.
  var size: (width: Double, height: Double) { self == .letter ? (612, 792) : (595.276, 841.89) }
}

extension TextStyle {
  static let body = TextStyle(size: 10)
  static let label = TextStyle(size: 8.5, isBold: true, gray: 0.4)
  static let small = TextStyle(size: 8.5, gray: 0.35)
  static let total = TextStyle(size: 11, isBold: true)
}
