import GearbusDatabase

/// Finds names that are probably one: the same but for spacing and punctuation, or but for one
/// letter. Names whose digits differ are different things, as an FX3 and an FX6 are.
enum SimilarNames {
  private static let pairLimit = 100
  /// With more names than this, only spacing and punctuation are looked at.
  private static let closeLookLimit = 20_000

  static func pairs(among names: [String], touching new: Set<String>) -> [(String, String)] {
    var owners = [[UInt8]: Int]()
    var pairs = [(String, String)]()
    for (index, name) in names.enumerated() where pairs.count < pairLimit {
      let bare = Array(
        name.searchKey.filter { $0.isLetter || $0.isNumber || $0 == "+" }.utf8.prefix(60))
      var forms = [bare]
      if bare.count >= 7, names.count <= closeLookLimit {
        forms += bare.indices.filter { (97...122).contains(bare[$0]) }.map {
          Array(bare[..<$0] + bare[($0 + 1)...])
        }
      }
      let others = forms.compactMap { owners.updateValue(index, forKey: $0) }.filter { $0 != index }
      if let other = others.first(where: { new.contains(name) || new.contains(names[$0]) }) {
        pairs.append((names[other], name))
      }
    }
    return pairs
  }
}
