import GearbusDatabase
import GearbusRules

/// A rule as it is stored.
struct RuleRecord: StoredRecord {
  var id: LoanRule.ID
  var room: Room.ID
  var model: GearModel.ID?
  var category: String?
  var renterType: String?
  var forClass: RoomClass.ID?
  var mostAtOnce: Int?
  var longestLoanHours: Int?
  var noticeMinutes: Int?
  var hoursPerWeek: Int?
  var mostExtensions: Int?
  var approval: LoanRule.Approval?
  var training: String?
  var kept: Int?
  var keptUntil: Timestamp?
  var version: Int

  init(_ value: LoanRule) {
    id = value.id
    room = value.room
    model = value.model
    category = value.category
    renterType = value.renterType
    forClass = value.forClass
    mostAtOnce = value.mostAtOnce
    longestLoanHours = value.longestLoanHours
    noticeMinutes = value.noticeMinutes
    hoursPerWeek = value.hoursPerWeek
    mostExtensions = value.mostExtensions
    approval = value.approval
    training = value.training
    kept = value.kept
    keptUntil = value.keptUntil
    version = value.version
  }

  var value: LoanRule {
    LoanRule(
      id: id, room: room, model: model, category: category, renterType: renterType,
      forClass: forClass, mostAtOnce: mostAtOnce, longestLoanHours: longestLoanHours,
      noticeMinutes: noticeMinutes, hoursPerWeek: hoursPerWeek, mostExtensions: mostExtensions,
      approval: approval, training: training, kept: kept, keptUntil: keptUntil, version: version)
  }
}

extension LoanRule: Versioned { static let noun = "rule" }
