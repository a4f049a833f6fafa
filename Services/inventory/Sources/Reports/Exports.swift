import GearbusDatabase

/// A room's things as tables. The headings are the first that `Vocabulary` has for each column.
struct Exports {
  let gearExports: GearExports
  let peopleExports: PeopleExports
  let bookingExports: BookingExports

  /// In a workbook that has a tab for the models, units leave the models' fields to it.
  func table(_ kind: ExportTable.Kind, of room: Room, isAlone: Bool) throws -> Table {
    switch kind {
    case .units: try gearExports.units(of: room, withModels: isAlone)
    case .models: try gearExports.models(of: room)
    case .people: try peopleExports.people(of: room)
    case .classes: try peopleExports.classes(of: room)
    case .bookings: try bookingExports.bookings(of: room)
    default: try bookingExports.payments(of: room)
    }
  }
}

extension Table {
  static func borrowerColumns<Item>(_ person: @escaping (Item) throws -> Person?) -> [(
    String, (Item) throws -> Table.Cell
  )] {
    [
      ("Borrower", { .text(try person($0)?.name) }),
      ("Borrower Number", { .text(try person($0)?.number) }),
      ("Borrower Email", { .text(try person($0)?.email) }),
      ("Borrower ID", { .text(try person($0)?.id.description) }),
    ]
  }
}
