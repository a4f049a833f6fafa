import GearbusContracts
import GearbusMessaging

/// What becomes of a reason to refuse. A write stops at the first. A preview notes them all and goes on.
package final class Objections {
  package static var stopping: Objections { Objections(goesOn: false) }
  package static var collecting: Objections { Objections(goesOn: true) }

  package let goesOn: Bool
  private var found: [ServiceError] = []

  private init(goesOn: Bool) { self.goesOn = goesOn }

  package func raise(_ error: ServiceError) throws {
    guard goesOn else { throw error }
    found.append(error)
  }

  /// Nil if the work was refused. That the caller may not ask, or names no booking or person, is no
  /// objection to a loan, and is thrown.
  @discardableResult
  package func attempt<Value>(_ work: () throws -> Value) throws -> Value? {
    do {
      return try work()
    } catch let error as ServiceError
      where [.conflict, .invalid].contains(error.status)
      || (error.status == .notFound && error.tagIndex != nil)
    {
      try raise(error)
      return nil
    }
  }

  /// Each once, and with the tag that it is about. `scans` are the units of those tags that can go.
  func problems(tags: [String], scans: [Scan]) -> [CheckOutPreview.Problem] {
    var problems: [CheckOutPreview.Problem] = []
    var shortModels: Set<JSONValue> = []
    // That nothing would be handed over goes without saying while no scan has been taken.
    for error in found where error != BookingRecord.nothingToHandOver {
      let details = error.details
      // A shortage shows again when the units are chosen.
      if details["clashes"] != nil, !shortModels.insert(details["model"] ?? .null).inserted {
        continue
      }
      let scanned = error.tagIndex.map { tags[$0] }
      let unbooked = details["unbooked"]?.string
      // The parts of a case that is not booked come with it.
      if unbooked != nil,
        problems.contains(where: { $0.unbooked == true && $0.tag?.matchKey == scanned?.matchKey })
      {
        continue
      }
      let ofModel = ["model", "kit"].lazy.compactMap { key in
        scans.last { $0.unit.model.description == details[key]?.string }?.unit.tag
      }.first
      let field = "`\(details["field"]?.string ?? "")` "
      problems.append(
        .init(
          tag: unbooked ?? scanned ?? details["tag"]?.string ?? ofModel,
          rule: details["rule"]?.string,
          message: scanned == nil ? error.message : String(error.message.trimmingPrefix(field)),
          unbooked: unbooked.map { _ in true }))
    }
    return problems.withoutRepeats
  }
}

extension ServiceError {
  /// Which of a request's `tags` it is about.
  fileprivate var tagIndex: Int? {
    details["field"]?.string?.wholeMatch(of: /tags\[(\d+)\]/).flatMap { Int($0.1) }
  }
}
