import Foundation

/// Writes JSON straight into a buffer, in the order that it is encoded.
final class JSONWriter {
  /// A place where one value goes.
  struct Slot {
    let depth: Int32
    let serial: Int32
  }

  private struct Level {
    let serial: Int32
    let closer: UInt8
    var isEmpty = true
  }

  let writesNulls: Bool
  @exclusivity(unchecked) private(set) var bytes: [UInt8] = []
  /// Set when an `encode(to:)` goes back to a container that is already closed. `Encoder` allows
  /// that, but a single pass cannot write it, so the value has to be encoded another way.
  var isTangled = false
  @exclusivity(unchecked) private var levels: [Level] = []
  @exclusivity(unchecked) private var lastSerial: Int32 = 0

  init(writesNulls: Bool) {
    self.writesNulls = writesNulls
    bytes.reserveCapacity(256)
  }

  func write<Value: Encodable>(_ value: Value) throws {
    // The casts are between a type and itself.
    if Value.self == String.self { return write(unsafeBitCast(value, to: String.self)) }
    if Value.self == Double.self { return try write(unsafeBitCast(value, to: Double.self)) }
    if Value.self == Int.self { return write(integer: unsafeBitCast(value, to: Int.self)) }
    if Value.self == Date.self, let date = value as? Date {
      return write(Timestamp(date).description)
    }
    if Value.self == Data.self, let data = value as? Data {
      return write(data.base64EncodedString())
    }
    if Value.self == URL.self, let url = value as? URL { return write(url.absoluteString) }
    let slot = newSlot()
    let start = bytes.count
    try value.encode(to: SlotEncoder(writer: self, slot: slot))
    close(to: Int(slot.depth))
    if bytes.count == start { bytes.appendText("{}") }
  }

  func newSlot() -> Slot {
    lastSerial &+= 1
    return Slot(depth: Int32(levels.count), serial: lastSerial)
  }

  /// Opens a container in `slot`, unless it is open already.
  func open(_ slot: Slot, opener: UInt8) {
    guard !isOpen(slot) else { return }
    if slot.serial != lastSerial { isTangled = true }
    bytes.append(opener)
    // In ASCII a closing bracket or brace stands two after the opening one.
    levels.append(Level(serial: slot.serial, closer: opener + 2))
  }

  /// Starts the next item of the container in `slot`.
  func beginItem(in slot: Slot, key: String? = nil) {
    guard isOpen(slot) else {
      isTangled = true
      return
    }
    close(to: Int(slot.depth) + 1)
    if levels[Int(slot.depth)].isEmpty {
      levels[Int(slot.depth)].isEmpty = false
    } else {
      bytes.append(UInt8(ascii: ","))
    }
    if let key {
      write(key)
      bytes.append(UInt8(ascii: ":"))
    }
  }

  func writeNull() { bytes.appendText("null") }
  func write(_ value: Bool) { bytes.appendText(value ? "true" : "false") }

  func write(integer value: some BinaryInteger) {
    if let small = Int64(exactly: value) {
      bytes.appendDecimal(small)
    } else {
      bytes.appendText(String(value))
    }
  }

  func write(_ value: Double) throws {
    guard value.isFinite else {
      throw ServiceError(.invalid, "JSON cannot hold the number \(value).")
    }
    if abs(value) < 0x1p53, let whole = Int64(exactly: value) {
      bytes.appendDecimal(whole)
    } else {
      bytes.appendText(value.description)
    }
  }

  func write(_ value: String) {
    var value = value
    bytes.append(0x22)
    value.withUTF8 { text in
      var start = 0
      while true {
        let end = text.endOfPlainText(from: start)
        bytes.append(contentsOf: Bytes(rebasing: text[start..<end]))
        guard end < text.count else { return }
        switch text[end] {
        case 0x22: bytes.appendText("\\\"")
        case 0x5C: bytes.appendText("\\\\")
        case 0x0A: bytes.appendText("\\n")
        case ..<0x20: bytes.appendText("\\u00" + [text[end]].hex)
        default: bytes.append(text[end])
        }
        start = end + 1
      }
    }
    bytes.append(0x22)
  }

  private func isOpen(_ slot: Slot) -> Bool {
    Int(slot.depth) < levels.count && levels[Int(slot.depth)].serial == slot.serial
  }

  private func close(to depth: Int) {
    while levels.count > depth { bytes.append(levels.removeLast().closer) }
  }
}
