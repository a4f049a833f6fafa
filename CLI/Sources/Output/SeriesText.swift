import GearbusServiceHost

extension Booking {
  /// The weeks that `--skip-refused` has left out, each on a line of its own after a line break.
  var skippedText: String {
    (included?.skipped ?? []).map { "\nSkipped \($0.day): \($0.message)" }.joined()
  }
}

extension ServiceError {
  /// The same refusal, with the option that does the other weeks of a series. `weeks` is how many were
  /// asked for, if that is known.
  func advisingToSkip(ofWeeks weeks: Int? = nil) -> ServiceError {
    guard let refused = details["skipped"]?.array, refused.count != weeks else { return self }
    var error = self
    error.message +=
      "\nNo week was touched. With --skip-refused, those that are not refused go ahead."
    return error
  }

  /// The same refusal, with the way to wait if it is for lack of gear.
  var advisingToWait: ServiceError {
    guard details["clashes"] != nil else { return self }
    var error = self
    error.message +=
      "\nTo wait for it, give the same person, gear and times to `gear waitlist join`."
    return error
  }
}
