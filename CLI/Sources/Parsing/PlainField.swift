import GearbusServiceHost

/// An optional field that is set from one option and shown as it is. One declaration serves `add`,
/// `set`, their help, and `show`.
///
/// `Edit` is the request that changes an `Item`. The option's name is the field's, with hyphens.
struct PlainField<Edit, Item>: Sendable {
  /// The field's label in `show`, and where an item has it.
  typealias Shown<Value> = (label: String, value: KeyPath<Item, Value?> & Sendable)
  typealias EditPath<Value> = WritableKeyPath<Edit, Value?> & Sendable

  let option: Option
  fileprivate let set: @Sendable (inout Edit, EditReader) throws -> Void
  fileprivate let row: @Sendable (Item, Currency) -> DetailList.Row?

  static func text(
    _ name: String, _ placeholder: String, help: String, _ path: EditPath<String>,
    shown: Shown<String>? = nil
  ) -> Self {
    Self(
      Option(name, placeholder, help: help), path, shown, read: { $0.text(name) },
      format: { text, _ in text })
  }

  static func amount(_ name: String, help: String, _ path: EditPath<Money>, shown: Shown<Money>)
    -> Self
  {
    Self(
      Option(name, "AMOUNT", help: help), path, shown, read: { try $0.amount(name) },
      format: { $1.format($0) })
  }

  static func number(_ name: String, help: String, _ path: EditPath<Int>, shown: Shown<Int>) -> Self
  {
    Self(
      Option(name, "N", help: help), path, shown, read: { try $0.number(name) },
      format: { number, _ in String(number) })
  }

  static func day(
    _ name: String, help: String, _ path: EditPath<CalendarDay>, shown: Shown<CalendarDay>
  ) -> Self {
    Self(
      Option(name, "DAY", help: help), path, shown, read: { try $0.day(name) },
      format: { day, _ in day.description })
  }

  private init<Value>(
    _ option: Option, _ path: EditPath<Value>, _ shown: Shown<Value>?,
    read: @escaping @Sendable (EditReader) throws -> Value?,
    format: @escaping @Sendable (Value, Currency) -> String
  ) {
    self.option = option
    set = { edit, reader in edit[keyPath: path] = try read(reader) }
    row = { item, currency in
      guard let shown, let value = item[keyPath: shown.value] else { return nil }
      return (shown.label, format(value, currency))
    }
  }
}

extension EditReader {
  func fill<Edit, Item>(_ edit: inout Edit, with fields: [PlainField<Edit, Item>]) throws {
    for field in fields { try field.set(&edit, self) }
  }
}

extension DetailList {
  static func rows<Edit, Item>(
    _ fields: [PlainField<Edit, Item>], of item: Item, in currency: Currency
  ) -> [Row] {
    fields.compactMap { $0.row(item, currency) }
  }
}

extension ServiceRequest {
  /// The request that has those fields of `edit` for which it has the same names. So `add` and `set`
  /// read their options once, as an edit.
  init(fieldsOf edit: some ServiceRequest) throws {
    self = try JSON.decode(Self.self, from: JSON.encode(edit))
  }
}
