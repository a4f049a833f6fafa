/// `Encoder` for one value that a `JSONWriter` is about to write.
struct SlotEncoder: Encoder, SingleValueEncodingContainer {
  let writer: JSONWriter
  let slot: JSONWriter.Slot

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    writer.open(slot, opener: UInt8(ascii: "{"))
    return KeyedEncodingContainer(ObjectEncoder(writer: writer, slot: slot))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    writer.open(slot, opener: UInt8(ascii: "["))
    return ArrayEncoder(writer: writer, slot: slot)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func encodeNil() { writer.writeNull() }
  func encode(_ value: Bool) { writer.write(value) }
  func encode(_ value: String) { writer.write(value) }
  func encode(_ value: Double) throws { try writer.write(value) }
  func encode(_ value: Float) throws { try writer.write(Double(value.description) ?? .nan) }
  func encode(_ value: Int) { writer.write(integer: value) }
  func encode(_ value: Int8) { writer.write(integer: value) }
  func encode(_ value: Int16) { writer.write(integer: value) }
  func encode(_ value: Int32) { writer.write(integer: value) }
  func encode(_ value: Int64) { writer.write(integer: value) }
  func encode(_ value: UInt) { writer.write(integer: value) }
  func encode(_ value: UInt8) { writer.write(integer: value) }
  func encode(_ value: UInt16) { writer.write(integer: value) }
  func encode(_ value: UInt32) { writer.write(integer: value) }
  func encode(_ value: UInt64) { writer.write(integer: value) }
  func encode(_ value: some Encodable) throws { try writer.write(value) }
}

extension JSONWriter {
  fileprivate func item(in slot: Slot, key: String? = nil) -> SlotEncoder {
    beginItem(in: slot, key: key)
    return SlotEncoder(writer: self, slot: newSlot())
  }

  /// An encoder that may be used at any later time cannot have a place in a single pass.
  fileprivate func detachedEncoder() -> SlotEncoder {
    isTangled = true
    return SlotEncoder(writer: self, slot: newSlot())
  }
}

// `Encodable`'s other primitive types reach the generic methods, which serve as their witnesses.
private struct ObjectEncoder<Key: CodingKey>: KeyedEncodingContainerProtocol {
  let writer: JSONWriter
  let slot: JSONWriter.Slot

  var codingPath: [any CodingKey] { [] }

  func encodeNil(forKey key: Key) { member(key).encodeNil() }
  func encode(_ value: String, forKey key: Key) { member(key).encode(value) }
  func encode(_ value: Int, forKey key: Key) { member(key).encode(value) }
  func encode(_ value: Bool, forKey key: Key) { member(key).encode(value) }
  func encode(_ value: some Encodable, forKey key: Key) throws { try member(key).encode(value) }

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
  { member(key).container(keyedBy: type) }

  func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    member(key).unkeyedContainer()
  }

  func superEncoder() -> any Encoder { writer.detachedEncoder() }
  func superEncoder(forKey key: Key) -> any Encoder { writer.detachedEncoder() }

  private func member(_ key: Key) -> SlotEncoder { writer.item(in: slot, key: key.stringValue) }

  private func optional(_ value: (some Encodable)?, _ key: Key) throws {
    if let value {
      try member(key).encode(value)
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
  mutating func encode(_ value: some Encodable) throws { try item().encode(value) }

  mutating func nestedContainer<Nested>(keyedBy type: Nested.Type) -> KeyedEncodingContainer<Nested>
  { item().container(keyedBy: type) }

  mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
    item().unkeyedContainer()
  }

  func superEncoder() -> any Encoder { writer.detachedEncoder() }

  private mutating func item() -> SlotEncoder {
    count += 1
    return writer.item(in: slot)
  }
}
