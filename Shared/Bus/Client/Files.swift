import Foundation
import GearbusMessaging

/// Reading and writing local files, with errors that name the file and the cause.
package enum Files {
  /// Reads a file or a pipe to its end, refusing more than `limit` bytes.
  package static func read(_ path: String, limit: Int = Limits.messageBytes) throws -> Data {
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw failure("read", path) }
    defer { close(descriptor) }
    return try read(descriptor: descriptor, named: path, limit: limit)
  }

  package static func read(descriptor: Int32, named name: String, limit: Int) throws -> Data {
    var data = Data()
    var buffer = [UInt8](repeating: 0, count: 1 << 16)
    while true {
      let count = Foundation.read(descriptor, &buffer, buffer.count)
      if count == 0 { return data }
      if count < 0, errno == EINTR { continue }
      guard count > 0 else { throw failure("read", name) }
      data.append(buffer, count: count)
      guard data.count <= limit else {
        throw ServiceError(.tooLarge, "\(name) is larger than the limit of \(limit >> 20) MiB.")
      }
    }
  }

  package static func write(_ bytes: some Sequence<UInt8>, to path: String, isSecret: Bool = false)
    throws
  {
    try replace(path, isSecret: isSecret) { descriptor in
      guard write(Array(bytes), descriptor: descriptor) else { throw failure("write", path) }
    }
  }

  /// Replaces a file in one step, once what `fill` writes is on disk. What is not a plain file,
  /// such as a device or a pipe, is written to instead.
  package static func replace<Value>(
    _ path: String, isSecret: Bool, _ fill: (Int32) throws -> Value
  )
    throws -> Value
  {
    var existing = stat()
    let isPlain = lstat(path, &existing) != 0 || existing.st_mode & S_IFMT == S_IFREG
    let target = isPlain ? "\(path).\([UInt8].random(count: 4).hex).tmp" : path
    let flags = O_WRONLY | O_CLOEXEC | O_CREAT | (isPlain ? O_EXCL : O_TRUNC)
    let descriptor = open(target, flags, isSecret ? 0o600 : 0o644)
    guard descriptor >= 0 else { throw failure("write", path) }
    defer { close(descriptor) }
    do {
      let value = try fill(descriptor)
      guard !isPlain || (fsync(descriptor) == 0 && rename(target, path) == 0) else {
        throw failure("write", path)
      }
      return value
    } catch {
      if isPlain { unlink(target) }
      throw error
    }
  }

  /// Writes all the bytes. False, with `errno` set, if it cannot.
  @discardableResult
  package static func write(_ bytes: [UInt8], descriptor: Int32) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Foundation.write(descriptor, $0.baseAddress, $0.count) }
      guard count >= 0 || errno == EINTR else { return false }
      rest.removeFirst(max(0, count))
    }
    return true
  }

  /// Makes a folder, and those above it, that only its owner can enter.
  package static func makeDirectory(_ path: String) throws {
    do {
      try FileManager.default.createDirectory(
        atPath: path, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
    } catch {
      throw ServiceError(.invalid, "Cannot make the folder \(path): \(error.localizedDescription)")
    }
  }

  package static func move(_ path: String, to target: String) throws {
    guard rename(path, target) == 0 else { throw failure("write", target) }
  }

  package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

  /// The space that is left on the disk that holds this path. Nil if it cannot be found out.
  package static func freeBytes(at path: String) -> Int64? {
    var disk = statvfs()
    return statvfs(path, &disk) == 0 ? Int64(disk.f_bavail) * Int64(disk.f_frsize) : nil
  }

  /// The error for what `errno` holds.
  package static func failure(_ verb: String, _ path: String) -> ServiceError {
    ServiceError(.invalid, "Cannot \(verb) \(path): \(String(cString: strerror(errno))).")
  }
}

extension JSON {
  package static func decode<Value: Decodable>(_ type: Value.Type, fromFile path: String) throws
    -> Value
  {
    let bytes = Array(try Files.read(path))
    do {
      return try decode(type, from: bytes)
    } catch let error as ServiceError {
      throw ServiceError(.invalid, "\(path): \(error.message)")
    }
  }

  package static func write(_ value: some Encodable, toFile path: String, isSecret: Bool = false)
    throws
  {
    try Files.write(indent(encode(value)) + [10], to: path, isSecret: isSecret)
  }

  /// Lays valid JSON out for reading, with its members in the order that they have.
  package static func indent(_ json: [UInt8]) -> [UInt8] {
    var output: [UInt8] = []
    var depth = 0
    var isInString = false
    var isEscaped = false
    var wantsBreak = false
    func breakLine() { output += [10] + [UInt8](repeating: 32, count: max(0, depth) * 2) }
    for byte in json {
      if isInString {
        isInString = isEscaped || byte != 0x22
        isEscaped = !isEscaped && byte == 0x5C
        output.append(byte)
        continue
      }
      guard byte > 32 else { continue }
      let closes = byte == UInt8(ascii: "]") || byte == UInt8(ascii: "}")
      let opens = byte == UInt8(ascii: "[") || byte == UInt8(ascii: "{")
      if closes { depth -= 1 }
      // An empty container stays on its line.
      if wantsBreak != closes { breakLine() }
      output.append(byte)
      if byte == UInt8(ascii: ":") { output.append(32) }
      if opens { depth += 1 }
      wantsBreak = opens || byte == UInt8(ascii: ",")
      isInString = byte == 0x22
    }
    return output
  }
}
