import GearbusMessaging

/// An amount in the minor units of a room's currency: 1250 is 12.50 dollars.
public struct Money: Codable, Hashable, Comparable, Sendable, SchemaProviding,
  ExpressibleByIntegerLiteral
{
  /// How `gear describe` and the API's description show this type.
  public static let schema = Schema(.integer, format: "money")
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static let placeholder: Money = 0
  /// The largest rate or cost that can be stored.
  public static let limit: Money = 1_000_000_000_000

  /// The amount in the currency's smallest unit, such as cents. It may be below zero.
  public var minorUnits: Int64

  /// Makes an amount from a number of the currency's smallest unit.
  public init(minorUnits: Int64) { self.minorUnits = minorUnits }
  /// Reads a literal as minor units: `let fee: Money = 500` is five dollars, not 500.
  public init(integerLiteral value: Int64) { minorUnits = value }

  /// Decodes a whole number of minor units.
  public init(from decoder: any Decoder) throws {
    minorUnits = try decoder.singleValueContainer().decode(Int64.self)
  }

  /// Encodes the minor units as a plain integer.
  public func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(minorUnits)
  }

  /// Orders amounts by size. Both are taken to be in the same currency.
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
  /// How `gear describe` and the API's description show this type.
  public static let schema = Schema(.string, format: "currency")
  /// An arbitrary valid value, used while working out the schema of a type that contains one.
  public static let placeholder = dollar
  package static let dollar = Currency(code: "USD")

  /// The code in three capital letters, such as `USD`.
  public let description: String

  private init(code: String) { description = code }

  /// Reads any three letters, in either case, and throws for other text.
  public init(parsing text: String) throws(TextValueError) {
    guard text.utf8.count == 3, text.allSatisfy({ $0.isASCII && $0.isLetter }) else {
      throw TextValueError("must be a three-letter code such as USD, not \(text.quoted)")
    }
    description = text.uppercased()
  }

  /// How many digits follow the decimal mark: 2 for dollars, 0 for yen.
  public var decimals: Int {
    switch description {
    case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV",
      "XAF", "XOF", "XPF":
      0
    case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND": 3
    default: 2
    }
  }

  /// The amount as a plain number that a program can read, such as `1234.50`.
  public func decimal(_ amount: Money) -> String {
    let digits = amount.minorUnits.magnitude.padded(to: decimals + 1)
    return (amount < 0 ? "-" : "") + digits.dropLast(decimals) + (decimals > 0 ? "." : "")
      + digits.suffix(decimals)
  }

  /// The amount with the currency's code, such as `1234.50 USD`.
  public func format(_ amount: Money) -> String { "\(decimal(amount)) \(description)" }
}

extension Check {
  package static func amount(_ value: Money?, field: String) throws {
    try range(value?.minorUnits, 0...Money.limit.minorUnits, field: field)
  }
}
