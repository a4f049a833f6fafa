import CGearbusPostgres
import Foundation

/// The numbers by which PostgreSQL knows its types.
private enum PostgresType: Oid {
  case unknown = 0
  case bool = 16
  case bytea = 17
  case int8 = 20
  case int2 = 21
  case int4 = 23
  case text = 25
  case float8 = 701
  case numeric = 1700
}

/// A statement's parameters in the binary format.
struct PostgresParameters {
  private(set) var types: [Oid] = []
  /// Never empty, so that an empty value still has an address: none would mean NULL.
  private var bytes: [UInt8] = [0]
  private var ranges: [Range<Int>?] = []

  init(_ values: [SQLValue]) {
    for value in values {
      switch value {
      case .null:
        types.append(PostgresType.unknown.rawValue)
        ranges.append(nil)
      case .integer(let number): withUnsafeBytes(of: number.bigEndian) { add($0, as: .int8) }
      case .real(let number):
        withUnsafeBytes(of: number.bitPattern.bigEndian) { add($0, as: .float8) }
      // PostgreSQL's text cannot hold NUL. ASCII's "substitute" takes its place.
      case .text(let text): add(text.utf8.lazy.map { $0 == 0 ? 0x1A : $0 }, as: .text)
      case .blob(let data): data.withUnsafeBytes { add($0, as: .bytea) }
      }
    }
  }

  func withPointers<Value>(
    _ body: (_ values: [UnsafePointer<CChar>?], _ lengths: [Int32], _ formats: [Int32]) -> Value
  ) -> Value {
    bytes.withUnsafeBytes { buffer in
      let start = buffer.assumingMemoryBound(to: CChar.self).baseAddress
      return body(
        ranges.map { $0.flatMap { start?.advanced(by: $0.lowerBound) } },
        ranges.map { Int32(clamping: $0?.count ?? 0) }, ranges.map { _ in 1 })
    }
  }

  private mutating func add(_ value: some Collection<UInt8>, as type: PostgresType) {
    let start = bytes.count
    bytes.append(contentsOf: value)
    types.append(type.rawValue)
    ranges.append(start..<bytes.count)
  }
}

extension SQLValue {
  /// A cell of a result in the binary format. Nil for a type that SQLite has nothing like.
  init?(_ result: OpaquePointer, row: Int32, column: Int32) {
    guard PQgetisnull(result, row, column) == 0 else {
      self = .null
      return
    }
    let bytes = UnsafeRawBufferPointer(
      start: PQgetvalue(result, row, column), count: Int(PQgetlength(result, row, column)))
    func number<Number: FixedWidthInteger & BitwiseCopyable>(
      _ type: Number.Type, at offset: Int = 0
    ) -> Int64 {
      Int64(Number(bigEndian: bytes.loadUnaligned(fromByteOffset: offset, as: type)))
    }
    switch PostgresType(rawValue: PQftype(result, column)) {
    case .bool: self = .integer(number(Int8.self))
    case .int2: self = .integer(number(Int16.self))
    case .int4: self = .integer(number(Int32.self))
    case .int8: self = .integer(number(Int64.self))
    case .float8: self = .real(Double(bitPattern: UInt64(bitPattern: number(Int64.self))))
    case .text: self = .text(String(decoding: bytes, as: UTF8.self))
    case .bytea: self = .blob(Data(bytes))
    case .numeric:
      // What SUM and AVG give: a count, a weight, a sign and a scale, then digits in base 10,000.
      let count = Int(number(Int16.self))
      let weight = Int(number(Int16.self, at: 2))
      let digits = (0..<count).map { number(Int16.self, at: 8 + 2 * $0).padded(to: 4) }.joined()
      let whole = (number(Int16.self, at: 4) == 0 ? "0" : "-0") + digits
      let zeros = 4 * (weight + 1 - count)
      if zeros >= 0, let integer = Int64(whole + String(repeating: "0", count: zeros)) {
        self = .integer(integer)
      } else {
        self = .real(Double("\(whole)e\(zeros)") ?? .nan)
      }
    case .unknown, nil: return nil
    }
  }
}
