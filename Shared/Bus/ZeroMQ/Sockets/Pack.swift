import GearbusMessaging

/// Several small requests or replies in one frame, between two ends that have agreed on it.
///
/// CURVE seals each frame by itself, and for a small message that costs more than all the rest of
/// a call. A pack never waits to fill: it holds what was ready in one turn of the event loop.
///
/// After `magic`, each entry is an id (8 bytes), a timeout in milliseconds, the header's length
/// and the body's length (4 bytes each, all little-endian), the header and the body. A header of
/// no length repeats the one before.
struct Pack {
  struct Entry {
    var id: Int64
    var timeoutMilliseconds: Int64
    /// Nil when it is the same as the entry's before.
    var header: ArraySlice<UInt8>?
    var body: [UInt8]
  }

  /// The header line by which a client offers packs, and a server accepts.
  static let offer = "packs"
  /// A larger body travels as an ordinary message.
  static let bodyLimit = 4096
  /// The most entries that a receiver takes in one pack.
  static let entryLimit = 256
  /// The most that a sender puts in one: few enough that both ends work at once on a stream of
  /// calls.
  static let batch = 24
  private static let magic = Array("GEAR/PACK\n".utf8)
  private static let fieldBytes = 20

  private var bytes: [UInt8] = []
  private var lastHeader: [UInt8] = []
  private(set) var count = 0

  var isFull: Bool { count >= Self.batch }

  mutating func append(id: Int64, timeoutMilliseconds: Int64 = 0, header: [UInt8], body: [UInt8]) {
    if count == 0 {
      bytes.reserveCapacity(1000)
      bytes += Self.magic
    }
    let isRepeat = count > 0 && header == lastHeader
    let fields = (
      id.littleEndian, UInt32(clamping: timeoutMilliseconds).littleEndian,
      UInt32(isRepeat ? 0 : header.count).littleEndian, UInt32(body.count).littleEndian
    )
    withUnsafeBytes(of: fields) {
      bytes.append(
        contentsOf: UnsafeRawBufferPointer(rebasing: $0[..<Self.fieldBytes]).assumingMemoryBound(
          to: UInt8.self))
    }
    if !isRepeat {
      bytes += header
      lastHeader = header
    }
    bytes += body
    count += 1
  }

  /// The frame, which leaves the pack empty. Nil if it was.
  mutating func take() -> [UInt8]? {
    guard count > 0 else { return nil }
    defer {
      bytes = []
      count = 0
    }
    return bytes
  }

  static func isPack(_ frame: [UInt8]) -> Bool { frame.starts(with: magic) }

  /// The entries of a frame. Nil if it is not a whole pack within the limits.
  static func entries(of frame: [UInt8]) -> [Entry]? {
    var entries = [Entry]()
    var offset = magic.count
    entries.reserveCapacity(min(batch, frame.count / 128 + 1))
    while offset < frame.count {
      guard entries.count < entryLimit, offset + fieldBytes <= frame.count else { return nil }
      let (id, timeout, headerBytes, bodyBytes) = frame.withUnsafeBytes { bytes in
        func number(at place: Int) -> Int {
          Int(bytes.loadUnaligned(fromByteOffset: offset + place, as: UInt32.self).littleEndian)
        }
        return (
          bytes.loadUnaligned(fromByteOffset: offset, as: Int64.self).littleEndian, number(at: 8),
          number(at: 12), number(at: 16)
        )
      }
      let headerStart = offset + fieldBytes
      let bodyStart = offset + fieldBytes + headerBytes
      offset = bodyStart + bodyBytes
      guard offset <= frame.count, headerBytes <= Limits.headerBytes, bodyBytes <= bodyLimit,
        headerBytes > 0 || !entries.isEmpty
      else { return nil }
      entries.append(
        Entry(
          id: id, timeoutMilliseconds: Int64(timeout),
          header: headerBytes > 0 ? frame[headerStart..<bodyStart] : nil,
          body: Array(frame[bodyStart..<offset])))
    }
    return entries
  }
}
