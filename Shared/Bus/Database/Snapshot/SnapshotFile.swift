import Foundation
import GearbusBusHost

/// A stream of values in a file. Each is a byte for its type and, unless it is null, a big-endian
/// word: the number itself, or the length of the text or blob that follows.
final class SnapshotFile {
  private enum Kind: UInt8 { case null, integer, real, text, blob }

  /// Both engines hold less than this in one cell.
  private static let cellLimit = 1 << 30

  private let path: String
  private let file: UnsafeMutablePointer<FILE>

  init(_ path: String, writes: Bool) throws {
    self.path = path
    let descriptor = open(
      path, O_CLOEXEC | (writes ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY), 0o600)
    guard descriptor >= 0, let file = fdopen(descriptor, writes ? "w" : "r") else {
      throw Files.failure("open", path)
    }
    self.file = file
  }

  deinit { fclose(file) }

  var damaged: DatabaseError { DatabaseError(description: "\(path) is damaged or cut short.") }

  func write(_ values: some Sequence<SQLValue>) throws {
    var bytes: [UInt8] = []
    func start(_ kind: Kind, _ word: UInt64) {
      bytes.append(kind.rawValue)
      withUnsafeBytes(of: word.bigEndian) { bytes += $0 }
    }
    for value in values {
      switch value {
      case .null: bytes.append(Kind.null.rawValue)
      case .integer(let number): start(.integer, UInt64(bitPattern: number))
      case .real(let number): start(.real, number.bitPattern)
      case .text(let text):
        start(.text, UInt64(text.utf8.count))
        bytes += text.utf8
      case .blob(let data):
        start(.blob, UInt64(data.count))
        bytes += data
      }
    }
    guard fwrite(bytes, 1, bytes.count, file) == bytes.count else {
      throw Files.failure("write", path)
    }
  }

  func flush() throws {
    guard fflush(file) == 0, fsync(fileno(file)) == 0 else { throw Files.failure("write", path) }
  }

  func read<Value: SQLValueConvertible>(_ type: Value.Type) throws -> Value {
    guard let value = Value(sqlValue: try next()) else { throw damaged }
    return value
  }

  private func next() throws -> SQLValue {
    switch UInt8(exactly: fgetc(file)).flatMap(Kind.init) {
    case .null: .null
    case .integer: .integer(Int64(bitPattern: try word()))
    case .real: .real(Double(bitPattern: try word()))
    case .text: .text(String(decoding: try counted(), as: UTF8.self))
    case .blob: .blob(Data(try counted()))
    case nil: throw damaged
    }
  }

  private func word() throws -> UInt64 {
    var word: UInt64 = 0
    guard fread(&word, 8, 1, file) == 1 else { throw damaged }
    return UInt64(bigEndian: word)
  }

  private func counted() throws -> [UInt8] {
    guard let count = Int(exactly: try word()), count < Self.cellLimit else { throw damaged }
    var bytes = [UInt8](repeating: 0, count: count)
    guard fread(&bytes, 1, count, file) == count else { throw damaged }
    return bytes
  }
}
