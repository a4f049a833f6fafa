import GearbusDatabase

/// What a column of a gear list can mean.
enum Column: CaseIterable {
  case tag, model, name, quantity, serial, location, notes, purchaseDate, purchaseCost, status
  case category, manufacturer, dayRate, weekRate
  /// Who has the unit. Only counted, for a warning.
  case holder

  /// Its headings, best first, as `key` makes them. They include those of Snipe-IT, Shelf and AdamRMS.
  private var headings: [String] {
    switch self {
    case .tag:
      [
        "assettag", "tag", "assetstag", "tagnumber", "tagno", "barcode", "inventorynumber",
        "inventoryno", "assetnumber", "assetno", "assetid",
      ]
    case .model: ["model", "modelname", "assetmodel", "assettypesname"]
    case .name:
      [
        "name", "assetname", "itemname", "unitname", "item", "title", "equipment", "gear",
        "product",
      ]
    case .quantity: ["quantity", "qty", "stock", "count"]
    case .serial: ["serial", "serialnumber", "serialno", "sn", "cfserialnumbertypetext"]
    case .location: ["location", "place", "shelf", "assetsstoragelocation", "defaultlocation"]
    case .notes: ["notes", "assetnotes", "note", "assetsnotes", "description", "comments"]
    case .purchaseDate:
      ["purchasedate", "purchased", "datepurchased", "dateofpurchase", "cfpurchasedatetypedate"]
    case .purchaseCost: ["purchasecost", "purchaseprice", "cost"]
    case .status: ["status", "condition"]
    case .category: ["category"]
    case .manufacturer: ["manufacturer", "make", "brand", "manufacturersname"]
    case .dayRate: ["dayrate", "dailyrate", "rateperday", "assettypesdayrate"]
    case .weekRate: ["weekrate", "weeklyrate", "rateperweek", "assettypesweekrate"]
    case .holder: ["checkouttype", "checkedoutto", "checkedout", "custodian", "fullname"]
    }
  }

  /// Where each known column stands among these headings.
  static func positions(in headings: [String]) -> [Column: Int] {
    let keys = headings.map(key)
    return allCases.reduce(into: [:]) { positions, column in
      positions[column] = column.headings.lazy.compactMap(keys.firstIndex).first
    }
  }

  /// A heading's letters and digits, without a remark in brackets such as "(USD)".
  private static func key(_ heading: String) -> String {
    String(
      String(heading.prefix(100)).searchKey.prefix { $0 != "(" && $0 != "[" }.filter {
        $0.isLetter || $0.isNumber
      })
  }
}
