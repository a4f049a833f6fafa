import GearbusContracts
import GearbusMessaging

extension Sequence where Element: Hashable {
  /// Each element once, where it first stands.
  package var withoutRepeats: [Element] {
    var seen: Set<Element> = []
    return filter { seen.insert($0).inserted }
  }
}
