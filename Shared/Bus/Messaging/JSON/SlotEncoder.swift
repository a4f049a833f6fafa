/// `Encoder` for one value that a `JSONWriter` is about to write.
struct SlotEncoder: Encoder, SingleValueEncodingContainer {
  let writer: JSONWriter
  let slot: JSONWriter.Slot

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    let object = writer.container(in: slot, opener: UInt8(ascii: "{"))
    return KeyedEncodingContainer(ObjectEncoder(writer: object.writer, slot: object.slot))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    let array = writer.container(in: slot, opener: UInt8(ascii: "["))
    return ArrayEncoder(writer: array.writer, slot: array.slot)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func encodeNil() { writer.write(in: slot) { $0.writeNull() } }
  func encode(_ value: Bool) { writer.write(in: slot) { $0.write(value) } }
  func encode(_ value: String) { writer.write(in: slot) { $0.write(value) } }
  func encode(_ value: Double) throws { try writer.write(in: slot) { try $0.write(value) } }
  func encode(_ value: Float) throws {
    try writer.write(in: slot) { try $0.write(Double(value.description) ?? .nan) }
  }
  func encode(_ value: Int) { write(integer: value) }
  func encode(_ value: Int8) { write(integer: value) }
  func encode(_ value: Int16) { write(integer: value) }
  func encode(_ value: Int32) { write(integer: value) }
  func encode(_ value: Int64) { write(integer: value) }
  func encode(_ value: UInt) { write(integer: value) }
  func encode(_ value: UInt8) { write(integer: value) }
  func encode(_ value: UInt16) { write(integer: value) }
  func encode(_ value: UInt32) { write(integer: value) }
  func encode(_ value: UInt64) { write(integer: value) }
  func encode(_ value: some Encodable) throws { try writer.write(in: slot) { try $0.write(value) } }

  private func write(integer: some BinaryInteger) {
    writer.write(in: slot) { $0.write(integer: integer) }
  }

  /// An encoder for the same place that may be used at any later time.
  fileprivate var deferred: SlotEncoder {
    SlotEncoder(writer: writer.laterWriter(for: slot), slot: 0)
  }
}

// `Encodable`'s other primitive types reach the generic methods, which serve as their witnesses.
private struct ObjectEncoder<Key: CodingKey>: KeyedEncodingContainerProtocol {
  let writer: JSONWriter
  let slot: JSONWriter.Slot

  var codingPath: [any CodingKey] { [] }

  func encodeNil(forKey key: Key) { write(key) { $0.writeNull() } }
  func encode(_ value: String, forKey key: Key) { write(key) { $0.write(value) } }
  func encode(_ value: Int, forKey key: Key) { write(key) { $0.write(integer: value) } }
  func encode(_ value: Bool, forKey key: Key) { write(key) { $0.write(value) } }
  func encode(_ value: some Encodable, forKey key: Key) throws {
    try write(key) { try $0.write(value) }
  }

  func encodeIfPresent(_ value: String?, forKey key: Key) throws { try optional(value, key) }
  func encodeIfPresent(_ value: Int?, forKey key: Key) throws { try optional(value, key) }
  func encodeIfPresent(_ value: Int64?, forKey key: Key) throws { try optional(value, key) }
  func encodeIfPresent(_ value: Double?, forKey key: Key) throws { try optional(value, key) }
  func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try optional(value, key) }
  func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) throws {
    try optional(value, key)
  }

  func nestedContainer<Nested>(keyedBy type: Nested.Type, forKey key: Key)
    -> KeyedEncodingContainer<Nested>
  { writer.nestedItem(in: slot, key: key.stringValue).container(keyedBy: type) }

  func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    writer.nestedItem(in: slot, key: key.stringValue).unkeyedContainer()
  }

  func superEncoder() -> any Encoder { writer.item(in: slot, key: "super").deferred }
  func superEncoder(forKey key: Key) -> any Encoder {
    writer.item(in: slot, key: key.stringValue).deferred
  }

  @inline(__always) private func write(_ key: Key, _ body: (JSONWriter) throws -> Void) rethrows {
    try writer.writeItem(in: slot, key: key.stringValue, body)
  }

  private func optional(_ value: (some Encodable)?, _ key: Key) throws {
    if let value {
      try write(key) { try $0.write(value) }
    } else if writer.writesNulls {
      encodeNil(forKey: key)
    }
  }
}

private struct ArrayEncoder: UnkeyedEncodingContainer {
  let writer: JSONWriter
  let slot: JSONWriter.Slot
  var count = 0

  var codingPath: [any CodingKey] { [] }

  mutating func encodeNil() { item().encodeNil() }
  mutating func encode(_ value: some Encodable) throws {
    count += 1
    try writer.writeItem(in: slot) { try $0.write(value) }
  }

  mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested>
  { item().container(keyedBy: type) }

  mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
    item().unkeyedContainer()
  }

  mutating func superEncoder() -> any Encoder { item().deferred }

  private mutating func item() -> SlotEncoder {
    count += 1
    return writer.item(in: slot)
  }
}
