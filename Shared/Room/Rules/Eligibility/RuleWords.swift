import Foundation
import GearbusContracts
import GearbusMessaging

// A rule as borrowers read it.
extension LoanRule {
  /// `"Camera"`, or `the category "Lenses" (student)`.
  package var subject: String {
    (model == nil ? "the category " : "") + gearName.quoted
      + ((className ?? renterType).map { " (\($0))" } ?? "")
  }

  package var limitsInWords: [String] {
    let approver = approval.map {
      $0 == .automatic
        ? "confirmed at once"
        : $0 == .instructor ? "needs an instructor's approval" : "needs approval by staff"
    }
    let share = kept.map {
      "\($0) kept for \(className ?? "a class") until \(keptUntil?.dayAndMinute ?? "")"
    }
    let words: [String?] = [
      mostAtOnce.map { "at most \($0) at once" },
      longestLoanHours.map { "for up to \(lengthInWords(hours: $0))" },
      noticeMinutes.map { $0 == 0 ? "no notice" : "\(lengthInWords(minutes: $0)) of notice" },
      hoursPerWeek.map { "up to \(counted($0, "hour")) a week" },
      mostExtensions.map { $0 == 0 ? "no extension" : "at most \(counted($0, "extension"))" },
      approver, training.map { "needs the training \($0.quoted)" }, share,
    ]
    return words.compactMap(\.self)
  }

  /// `problem` follows the rule's name.
  package func breach(_ name: String, of model: GearModel.ID?, _ problem: String) -> Breach {
    var error = ServiceError(.conflict, "The rule for \(subject) \(problem)")
    error.details["ruleId"] = .string(id.description)
    error.details["model"] = model.map { .string($0.description) }
    return Breach(name, error)
  }
}

func lengthInWords(hours: Int) -> String {
  hours % 24 == 0 ? counted(hours / 24, "day") : counted(hours, "hour")
}

func lengthInWords(minutes: Int) -> String {
  minutes % 60 == 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute")
}
