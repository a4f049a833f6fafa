import GearbusMessaging

/// An amount in the minor units of a room's currency: 1250 is 12.50 dollars.
public struct Money: Codable, Hashable, Comparable, Sendable, SchemaProviding,
  ExpressibleByIntegerLiteral
{
  public static let schema = Schema(.integer, format: "money")
  public static let placeholder: Money = 0
  /// The largest rate or cost that can be stored.
  public static let limit: Money = 1_000_000_000_000

  public var minorUnits: Int64

  public init(minorUnits: Int64) { self.minorUnits = minorUnits }
  public init(integerLiteral value: Int64) { minorUnits = value }

  public init(from decoder: any Decoder) throws {
    minorUnits = try decoder.singleValueContainer().decode(Int64.self)
  }

  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(minorUnits)
  }

  public static func < (a: Money, b: Money) -> Bool { a.minorUnits < b.minorUnits }

  // For amounts that are known to lie far inside 64 bits, as all of one booking's do.
  package static func + (a: Money, b: Money) -> Money {
    Money(minorUnits: a.minorUnits + b.minorUnits)
  }
  package static func - (a: Money, b: Money) -> Money {
    Money(minorUnits: a.minorUnits - b.minorUnits)
  }
  package static func += (a: inout Money, b: Money) { a.minorUnits += b.minorUnits }
  package static func -= (a: inout Money, b: Money) { a.minorUnits -= b.minorUnits }
}

/// An ISO 4217 currency.
public struct Currency: TextValue {
  public static let schema = Schema(.string, format: "currency")
  public static let placeholder = dollar
  package static let dollar = Currency(code: "USD")

  /// Three capital letters.
  public let description: String

  private init(code: String) { description = code }

  public init(parsing text: String) throws(TextValueError) {
    guard text.utf8.count == 3, text.allSatisfy({ $0.isASCII && $0.isLetter }) else {
      throw TextValueError("must be a three-letter code such as USD, not \(text.quoted)")
    }
    description = text.uppercased()
  }

  /// Digits after the decimal mark.
  public var decimals: Int {
    switch description {
    case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV",
      "XAF", "XOF", "XPF":
      0
    case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND": 3
    default: 2
    }
  }

  /// `1234.50`, with nothing that a program would have to strip.
  public func decimal(_ amount: Money) -> String {
    let digits = amount.minorUnits.magnitude.padded(to: decimals + 1)
    return (amount < 0 ? "-" : "") + digits.dropLast(decimals) + (decimals > 0 ? "." : "")
      + digits.suffix(decimals)
  }

  /// `1234.50 USD`.
  public func format(_ amount: Money) -> String { "\(decimal(amount)) \(description)" }
}

extension Check {
  package static func amount(_ value: Money?, field: String) throws {
    try range(value?.minorUnits, 0...Money.limit.minorUnits, field: field)
  }
}
