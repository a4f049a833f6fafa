import Foundation
import GearbusBusHost

/// What a column holds: `BIGINT`, `DOUBLE PRECISION`, `TEXT`, `BLOB`, or nothing.
public enum SQLValue: Hashable, Sendable {
  /// SQL's NULL, which stands for Swift's nil.
  case null
  /// A value of a `BIGINT` column.
  case integer(Int64)
  /// A value of a `DOUBLE PRECISION` column.
  case real(Double)
  /// A value of a `TEXT` column.
  case text(String)
  /// A value of a `BLOB` column.
  case blob(Data)
}

/// A type that can be bound to a statement and read from a row.
public protocol SQLValueConvertible {
  /// The value as it is bound to a statement.
  var sqlValue: SQLValue { get }
  /// Reads a column's value. Nil when the column holds something else.
  init?(sqlValue: SQLValue)
}

extension SQLValue: SQLValueConvertible {
  /// The value itself, so that it can be bound as it is.
  public var sqlValue: SQLValue { self }

  /// Takes a column's value whatever its type.
  public init(sqlValue: SQLValue) { self = sqlValue }
}

extension String: SQLValueConvertible {
  /// Stored as `TEXT`.
  public var sqlValue: SQLValue { .text(self) }

  /// Reads a `TEXT` value. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    guard case .text(let text) = sqlValue else { return nil }
    self = text
  }
}

extension SQLValueConvertible where Self: SignedInteger {
  /// Stored as `BIGINT`.
  public var sqlValue: SQLValue { .integer(Int64(self)) }

  /// Reads a `BIGINT` value. Nil for any other type, or a number that does not fit.
  public init?(sqlValue: SQLValue) {
    guard case .integer(let number) = sqlValue else { return nil }
    self.init(exactly: number)
  }
}

extension Int: SQLValueConvertible {}
extension Int64: SQLValueConvertible {}

extension Double: SQLValueConvertible {
  /// Stored as `DOUBLE PRECISION`.
  public var sqlValue: SQLValue { .real(self) }

  /// Reads a floating-point or whole number. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    switch sqlValue {
    case .real(let number): self = number
    case .integer(let number): self.init(number)
    default: return nil
    }
  }
}

extension Bool: SQLValueConvertible {
  /// Stored as the `BIGINT` 1 or 0.
  public var sqlValue: SQLValue { .integer(self ? 1 : 0) }

  /// Reads any whole number but 0 as true. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    guard let number = Int(sqlValue: sqlValue) else { return nil }
    self = number != 0
  }
}

extension Data: SQLValueConvertible {
  /// Stored as `BLOB`.
  public var sqlValue: SQLValue { .blob(self) }

  /// Reads a `BLOB` value. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    guard case .blob(let data) = sqlValue else { return nil }
    self = data
  }
}

extension Optional: SQLValueConvertible where Wrapped: SQLValueConvertible {
  /// The wrapped value, or NULL for nil.
  @inlinable
  public var sqlValue: SQLValue { self?.sqlValue ?? .null }

  /// Reads NULL as `.none`, and fails only for a value that the wrapped type cannot read.
  @inlinable
  public init?(sqlValue: SQLValue) {
    if case .null = sqlValue {
      self = .none
    } else {
      guard let value = Wrapped(sqlValue: sqlValue) else { return nil }
      self = value
    }
  }
}

/// Stored as milliseconds since 1970.
extension Timestamp: SQLValueConvertible {
  /// The moment as a `BIGINT`. The offset from UTC is not stored.
  public var sqlValue: SQLValue { .integer(millisecondsSince1970) }

  /// Reads milliseconds since 1970 as a moment in UTC. Nil for any other type.
  public init?(sqlValue: SQLValue) {
    guard let milliseconds = Int64(sqlValue: sqlValue) else { return nil }
    self.init(millisecondsSince1970: milliseconds)
  }
}

extension SQLValueConvertible where Self: TextValue {
  /// Stored as `TEXT`, in the same form as in JSON.
  public var sqlValue: SQLValue { .text(description) }

  /// Parses a `TEXT` value. Nil for any other type, or text that is not a valid value.
  public init?(sqlValue: SQLValue) {
    guard let text = String(sqlValue: sqlValue), let value = try? Self(parsing: text) else {
      return nil
    }
    self = value
  }
}

extension Identifier: SQLValueConvertible {
  /// Stored as `TEXT`.
  @inlinable
  public var sqlValue: SQLValue { .text(description) }

  /// Reads a `TEXT` value as an id, without checking it. Nil for any other type.
  @inlinable
  public init?(sqlValue: SQLValue) {
    guard case .text(let text) = sqlValue else { return nil }
    self.init(text)
  }
}
extension CalendarDay: SQLValueConvertible {}
extension Role: SQLValueConvertible {}
