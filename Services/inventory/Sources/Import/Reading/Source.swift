import GearbusDatabase

/// Another program, known by the headings of its files.
enum Source: String {
  case snipeIT = "Snipe-IT"
  case shelf = "Shelf"
  case adamRMS = "AdamRMS"

  init?(keys: [String]) {
    func has(_ words: String...) -> Bool { words.contains(where: keys.contains) }
    if has("assettypesname") {
      self = .adamRMS
    } else if has("custodian", "custody", "qrid") && has("valuation", "value", "kit") {
      self = .shelf
    } else if has("assettag", "minamount")
      && has("modelno", "modelnumber", "checkouttype", "assetname", "itemname")
    {
      self = .snipeIT
    } else {
      return nil
    }
  }

  /// Its own columns that say nothing lasting about a piece of gear. Any other that Gearbus has no
  /// field for is kept as a custom one, since its exports do not mark custom fields.
  private var passingColumns: Set<Substring> {
    let words =
      switch self {
      case .snipeIT:
        """
        id address city state country zip manager department title phone diff value currentvalue
        fullydepreciated lastcheckindate createdat updatedat createdby deleted url image deviceimage
        actions checkincheckout checkouts checkins requests location useraddress usercity userstate
        usercountry userzip
        """
      case .shelf:
        "id qrid type createdat updatedat lastupdatedat upcomingreminder upcomingbookings available reserved imageurl"
      case .adamRMS: "assetcategoriesid"
      }
    return Set(words.split(whereSeparator: \.isWhitespace))
  }

  /// The custom field that a column which is no field of Gearbus's holds, if any.
  static func custom(at position: Int, of headings: [String], keys: [String], in source: Source?)
    -> Header.Custom?
  {
    let heading = headings[position]
    let key = keys[position]
    func named(_ name: some StringProtocol) -> Header.Custom? {
      String(name.prefix(100)).trimmed.nonEmpty.map { .init(name: $0, position: position) }
    }
    if heading.lowercased().hasPrefix("custom:") { return named(heading.dropFirst(7)) }
    if heading.lowercased().hasPrefix("cf:") {
      return named(heading.dropFirst(3).prefix { $0 != "," })
    }
    guard let source, !source.passingColumns.contains(key[...]),
      !key.hasPrefix("assettypedefinablefieldsname")
    else { return nil }
    guard key.hasPrefix("assetdefinablefields") else { return named(heading) }
    let number = key.drop(while: \.isLetter)
    return .init(
      name: "Field \(number)", position: position,
      namedAt: keys.firstIndex(of: "assettypedefinablefieldsname\(number)"))
  }
}
