import Foundation
import GearbusBusHost

/// What a column holds: `BIGINT`, `DOUBLE PRECISION`, `TEXT`, `BLOB`, or nothing.
public enum SQLValue: Hashable, Sendable {
  case null
  case integer(Int64)
  case real(Double)
  case text(String)
  case blob(Data)
}

/// A type that can be bound to a statement and read from a row.
public protocol SQLValueConvertible {
  var sqlValue: SQLValue { get }
  /// Nil when the column holds something else.
  init?(sqlValue: SQLValue)
}

extension SQLValue: SQLValueConvertible {
  public var sqlValue: SQLValue { self }

  public init(sqlValue: SQLValue) { self = sqlValue }
}

extension String: SQLValueConvertible {
  public var sqlValue: SQLValue { .text(self) }

  public init?(sqlValue: SQLValue) {
    guard case .text(let text) = sqlValue else { return nil }
    self = text
  }
}

extension SQLValueConvertible where Self: SignedInteger {
  public var sqlValue: SQLValue { .integer(Int64(self)) }

  public init?(sqlValue: SQLValue) {
    guard case .integer(let number) = sqlValue else { return nil }
    self.init(exactly: number)
  }
}

extension Int: SQLValueConvertible {}
extension Int64: SQLValueConvertible {}

extension Double: SQLValueConvertible {
  public var sqlValue: SQLValue { .real(self) }

  public init?(sqlValue: SQLValue) {
    switch sqlValue {
    case .real(let number): self = number
    case .integer(let number): self.init(number)
    default: return nil
    }
  }
}

extension Bool: SQLValueConvertible {
  public var sqlValue: SQLValue { .integer(self ? 1 : 0) }

  public init?(sqlValue: SQLValue) {
    guard let number = Int(sqlValue: sqlValue) else { return nil }
    self = number != 0
  }
}

extension Data: SQLValueConvertible {
  public var sqlValue: SQLValue { .blob(self) }

  public init?(sqlValue: SQLValue) {
    guard case .blob(let data) = sqlValue else { return nil }
    self = data
  }
}

extension Optional: SQLValueConvertible where Wrapped: SQLValueConvertible {
  @inlinable
  public var sqlValue: SQLValue { self?.sqlValue ?? .null }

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
  public var sqlValue: SQLValue { .integer(millisecondsSince1970) }

  public init?(sqlValue: SQLValue) {
    guard let milliseconds = Int64(sqlValue: sqlValue) else { return nil }
    self.init(millisecondsSince1970: milliseconds)
  }
}

extension SQLValueConvertible where Self: TextValue {
  public var sqlValue: SQLValue { .text(description) }

  public init?(sqlValue: SQLValue) {
    guard let text = String(sqlValue: sqlValue), let value = try? Self(parsing: text) else {
      return nil
    }
    self = value
  }
}

extension Identifier: SQLValueConvertible {
  @inlinable
  public var sqlValue: SQLValue { .text(description) }

  @inlinable
  public init?(sqlValue: SQLValue) {
    guard case .text(let text) = sqlValue else { return nil }
    self.init(text)
  }
}
extension CalendarDay: SQLValueConvertible {}
extension Role: SQLValueConvertible {}
