import Foundation
import GearbusServiceHost

/// The `gear` command.
package enum Gear {
  static let sections: [(title: String, commands: [Command])] = [
    (
      "Running a room",
      [
        .up, .connect, .initialize, .status, .doctor, .backup, .restore, .moveToPostgres,
        .serviceAdd, .serviceList,
        .serviceRevoke,
      ]
    ),
    (
      "You",
      [
        .login, .logout, .password, .profile, .signInList, .signInEnd, .keyAdd, .keyList,
        .keyRevoke, .crewList, .crewInvite,
        .crewAccept, .crewRemove,
      ]
    ),
    (
      "Accounts",
      [
        .invite, .accountAccept, .accountAdd, .accountApprove, .accountList, .accountSet,
        .accountRole, .accountReset,
        .accountForgot, .accountRecover, .accountErase, .accountRotate,
      ]
    ),
    (
      "Desk devices",
      [.deviceEnrol, .deviceList, .deviceRevoke, .pin, .accountBadge, .switchWorker]
    ),
    (
      "The room",
      [.roomShow, .roomSet, .roomAdd, .groupList, .groupAdd, .groupRename, .groupDelete]
    ),
    (
      "Gear",
      [
        .importFile, .export, .modelAdd, .modelSet, .modelList, .modelShow, .modelMerge,
        .modelDelete, .unitAdd,
        .unitSet, .unitList, .unitShow, .unitDelete, .repairAdd, .repairEnd, .repairList,
      ]
    ),
    (
      "People",
      [
        .personAdd, .personSet, .personList, .personMerge, .personDelete, .personExport,
        .personErase, .classAdd, .classSet,
        .classList, .classDelete,
      ]
    ),
    (
      "Bookings",
      [
        .available, .book, .extend, .bookingList, .bookingShow, .bookingChange, .bookingCopy,
        .bookingConfirm, .bookingDecline, .bookingCancel, .bookingRelease, .bookingCrew,
      ]
    ),
    (
      "At the desk",
      [
        .today, .inbox, .timeline, .search, .scan, .prep, .checkOut, .lend, .agreement, .swap,
        .checkIn, .shelve, .lost, .found, .undo, .bookingVoid, .history,
      ]
    ),
    ("Offline", [.sync, .queueList, .queueRetry, .queueSettle]),
    ("Money", [.bookingPrice, .pay, .paymentList, .paymentVoid]),
    (
      "Sharing",
      [
        .share, .linkList, .linkRevoke, .received, .calendar, .document, .labels, .stationeryShow,
        .stationerySet,
      ]
    ),
    (
      "Mail and webhooks",
      [
        .settingsShow, .settingsSet, .mailText, .mailTest, .deliveryList, .deliveryRetry,
        .deliveryDrop, .webhookAdd, .webhookList,
        .webhookSet, .webhookDelete,
      ]
    ),
    ("Reports", [.report, .stockTakeStart, .stockTakeScan, .stockTakeShow, .stockTakeFinish]),
    ("Ink", [.smooth, .simplify, .sign]), ("Tools", [.call, .describe, .completions]),
  ]

  static var commands: [Command] { sections.flatMap(\.commands) }

  /// Runs one command line, and returns its exit status.
  package static func run(_ words: [String]) async -> Int32 {
    var wantsJSON = false
    do {
      switch try CommandLineParser(commands: commands).parse(words) {
      case .version: Terminal.print("gear \(gearbusVersion)")
      case .overview(let group): Terminal.print(Help.overview(of: sections, group: group))
      case .help(let command): Terminal.print(Help.page(of: command))
      case .run(let command, let arguments):
        wantsJSON = arguments.has("json")
        try await command.run(arguments)
        if arguments.has("offline"), !wantsJSON {
          Terminal.warn(
            "Offline: this is by the copy from the last `gear sync`. The next one sends what was done."
          )
        }
      }
      return 0
    } catch let error as UsageError {
      Terminal.warn("gear: \(error.message)")
      return ExitStatus.usage
    } catch let error as ServiceError {
      let body: JSONValue = [
        "status": .string(error.status.rawValue), "message": .string(error.message),
        "details": .object(error.details),
      ]
      let json = wantsJSON ? try? JSON.encode(body) : nil
      Terminal.warn(
        json.map { String(decoding: $0, as: UTF8.self) } ?? "gear: \(error)"
          + (error.details["rule"] == nil
            ? "" : "\nStaff can go against this rule with --override REASON."))
      return ExitStatus.of(error.status)
    } catch {
      Terminal.warn("gear: \(error.localizedDescription)")
      return ExitStatus.of(.internal)
    }
  }
}

/// One exit status for each way that a command can end.
enum ExitStatus {
  static let usage: Int32 = 2

  static func of(_ status: Status) -> Int32 {
    switch status {
    case .ok: 0
    case .internal: 1
    case .invalid: 3
    case .unauthenticated: 4
    case .forbidden: 5
    case .notFound: 6
    case .conflict: 7
    case .tooLarge: 8
    case .rateLimited: 9
    case .unavailable: 10
    case .timeout: 11
    }
  }
}
