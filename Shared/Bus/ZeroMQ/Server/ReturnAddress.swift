/// Where a reply goes, and in which form.
enum ReturnAddress {
  /// The frames up to and with the empty delimiter, and the request's `id` line.
  case plain(envelope: [[UInt8]], id: String?, offersPacks: Bool)
  case packed(id: Int64)

  var id: String? {
    switch self {
    case .plain(_, let id, _): id
    case .packed(let id): String(id)
    }
  }
}
