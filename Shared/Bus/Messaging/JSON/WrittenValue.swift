/// A `JSONWriter`'s text as a tree, so that what was written out of order can be put in its place.
struct WrittenValue {
  private typealias Text = ArraySlice<UInt8>

  /// All of a scalar, or a container's opening bracket.
  private var head: Text
  private var items: [(key: Text?, value: WrittenValue)] = []

  /// In ASCII a closing bracket or brace stands two after the opening one.
  static func closer(of opener: UInt8) -> UInt8 { opener + 2 }

  /// `later` has values by their offsets in `text`. Each adds its items to a container of its own
  /// kind that stands there, and replaces anything else.
  init(_ text: [UInt8], merging later: [Int: WrittenValue]) {
    var rest = text[...]
    self.init(reading: &rest, merging: later)
  }

  private init(reading rest: inout Text, merging later: [Int: WrittenValue]) {
    head = Self.takeToken(from: &rest)
    if let closer {
      while rest.first != closer {
        if !items.isEmpty { rest.removeFirst() }
        let key = head.first == UInt8(ascii: "{") ? Self.takeToken(from: &rest) : nil
        if key != nil { rest.removeFirst() }
        items.append((key, WrittenValue(reading: &rest, merging: later)))
      }
      rest.removeFirst()
    }
    guard let addition = later[head.startIndex] else { return }
    if addition.head == head { items += addition.items } else { self = addition }
  }

  /// Of an object's members with one key, only the last is written.
  func write(to text: inout [UInt8]) {
    text += head
    guard let closer else { return }
    let lastIndices = Dictionary(items.indices.map { (items[$0].key, $0) }) { $1 }
    let kept = items.indices.filter { items[$0].key == nil || lastIndices[items[$0].key] == $0 }
    for index in kept {
      if index != kept.first { text.append(UInt8(ascii: ",")) }
      if let key = items[index].key { text += key + [UInt8(ascii: ":")] }
      items[index].value.write(to: &text)
    }
    text.append(closer)
  }

  private var closer: UInt8? {
    head.first.flatMap { "[{".utf8.contains($0) ? Self.closer(of: $0) : nil }
  }

  /// Takes an opening bracket or a scalar. The writer's text is valid and has no spaces.
  private static func takeToken(from rest: inout Text) -> Text {
    var end = rest.startIndex + 1
    switch rest[rest.startIndex] {
    case UInt8(ascii: "{"), UInt8(ascii: "["): break
    case UInt8(ascii: "\""):
      while rest[end] != UInt8(ascii: "\"") { end += rest[end] == UInt8(ascii: "\\") ? 2 : 1 }
      end += 1
    default: end = rest.firstIndex(where: ",]}".utf8.contains) ?? rest.endIndex
    }
    defer { rest = rest[end...] }
    return rest[..<end]
  }
}
