/// A file's name and type as a MIME or HTTP header can hold them, whoever chose them.
package enum ContentName {
  /// The `filename` parameter of a `Content-Disposition`.
  package static func parameter(_ name: String) -> String {
    // A long name is cut at its start, so that it keeps its extension.
    let kept = String(
      String.UnicodeScalarView(
        name.unicodeScalars.suffix(70).map { $0 == "/" || $0 == "\\" ? "_" : $0 }))
    let encoded = kept.utf8.map {
      isPlain($0) ? String(Unicode.Scalar($0)) : "%" + [$0].hex.uppercased()
    }.joined()
    return encoded == kept ? "filename=\"\(kept)\"" : "filename*=UTF-8''\(encoded)"
  }

  /// The media type if it is well-formed and not a multipart or message type; otherwise that of
  /// plain bytes.
  package static func safe(type: String) -> String {
    let isWellFormed =
      type.wholeMatch(of: /[A-Za-z]+\/[A-Za-z0-9.+-]+(; ?[A-Za-z]+=[A-Za-z0-9-]+)*/) != nil
    return isWellFormed && !["multipart", "message"].contains { type.lowercased().hasPrefix($0) }
      ? type : "application/octet-stream"
  }

  private static func isPlain(_ byte: UInt8) -> Bool {
    (48...57).contains(byte) || (97...122).contains(byte | 32) || "._-".utf8.contains(byte)
  }
}
