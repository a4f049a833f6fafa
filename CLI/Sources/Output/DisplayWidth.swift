extension String {
  /// Terminal cells: two for an East Asian character or an emoji.
  var displayWidth: Int {
    let wide: [ClosedRange<UInt32>] = [
      0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFF00...0xFF60,
      0x1F300...0x1FAFF, 0x20000...0x3FFFD,
    ]
    return reduce(0) { width, character in
      width + (wide.contains { $0.contains(character.unicodeScalars.first?.value ?? 0) } ? 2 : 1)
    }
  }

  func padded(toWidth width: Int, onLeft: Bool = false) -> String {
    let padding = String(repeating: " ", count: Swift.max(0, width - displayWidth))
    return onLeft ? padding + self : self + padding
  }
}
