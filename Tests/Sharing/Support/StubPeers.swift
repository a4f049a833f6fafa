import Foundation
import GearbusServiceHost
import Testing

/// The inventory, auth and smoothing, answering from lists that a test can change.
final class StubPeers: Sendable {
  static let picture = Data("a picture".utf8)

  let stubs = StubServices { Issue.record("\($0) was not expected") }
  let inventoryFeed = StubFeed()
  let authFeed = StubFeed()
  let bookings = Locked([Sample.booking])
  let people = Locked([Sample.person])
  let handOvers = Locked([Sample.handOver])
  let units = Locked<[GearUnit]>([])
  let trainings = Locked<[TrainingRecord]>([])
  let draws = Locked<[Draw]>([])
  let drawEntries = Locked<[DrawEntry]>([])
  let problems = Locked<[ProblemReport]>([])
  let accounts = Locked<[Account]>([])
  let crew = Locked<[CrewMate]>([])
  /// By id. Each time that one is issued, it has another secret.
  let accountLinks = Locked<[String: AccountLink]>([:])

  init() {
    stubs.stub(ReadChanges.self, inventoryFeed.read)
    stubs.stub(ListRooms.self) { _ in Page(items: [Sample.room, Sample.otherRoom]) }
    stubs.stub(ListModels.self) { Page(items: $0.id == Sample.model.id ? [Sample.model] : []) }
    stubs.stub(ListBookings.self) { [bookings, people] request in
      var found = bookings.value.filter {
        matches($0.id, request.id) && matches($0.room, request.room)
          && request.ids?.contains($0.id) != false
          && matches($0.person, request.person) && matches($0.status, request.status)
          && matches($0.atRisk, request.atRisk)
          && matches($0.lines.first?.model, request.model.map(Optional.some))
      }.filter { booking in
        let from = request.from?.moment(in: .gmt)
        let to = request.to?.moment(in: .gmt)
        return from.map { booking.to ?? $0 + .days(1) > $0 } != false
          && to.map { booking.from < $0 } != false
      }
      if request.sort == "from" { found.sort { $0.from < $1.from } }
      if request.sort == "-to" { found.sort { $0.to ?? $0.from > $1.to ?? $1.from } }
      return Page(
        items: found.map { stored in
          var booking = stored
          booking.included = .init(
            person: people.value.first { $0.id == stored.person }, entries: stored.included?.entries
          )
          return booking
        })
    }
    stubs.stub(ListPeople.self) { [people] request in
      Page(
        items: people.value.filter {
          matches($0.id, request.id) && matches($0.room, request.room)
            && matches($0.account, request.account.map(Optional.some))
        })
    }
    stubs.stub(ListHandOvers.self) { [handOvers] request in
      Page(
        items: handOvers.value.filter {
          matches($0.id, request.id) && matches($0.booking.id, request.booking)
        })
    }
    stubs.stub(ListUnits.self) { [units] request in
      Page(items: units.value.filter { matches($0.tag, request.tag) })
    }
    stubs.stubWithAttachments(DrawInk.self) { _, _ in
      Response(Drawn(contentType: "image/png", width: 1, height: 1), attachments: [Self.picture])
    }
    stubShares()
    restoreSmoothing()
  }

  private func stubShares() {
    stubs.stub(ListTrainingRecords.self) { [trainings] request in
      Page(
        items: trainings.value.filter {
          matches($0.id, request.id) && matches($0.room, request.room)
        })
    }
    stubs.stub(ListDraws.self) { [draws] request in
      Page(
        items: draws.value.filter { matches($0.id, request.id) && matches($0.room, request.room) })
    }
    stubs.stub(ListDrawEntries.self) { [drawEntries] request in
      Page(
        items: drawEntries.value.filter {
          $0.draw == request.draw && matches($0.person, request.person)
        })
    }
    stubs.stub(ListProblems.self) { [problems] request in
      Page(
        items: problems.value.filter {
          matches($0.id, request.id) && matches($0.room, request.room)
            && matches($0.settled != nil, request.settled)
        })
    }
  }

  func restoreSmoothing() {
    stubs.stub(Smooth.self) { _ in Smooth.Reply(paths: ["M0 0 C30 40 60 -10 90 30"]) }
  }

  /// A service of its own, since the in-process bus gives auth's feed to no stub.
  var auth: ServiceDefinition {
    ServiceDefinition("auth") { [authFeed, accounts, crew, accountLinks] service in
      service.handle(ReadChanges.self) { request, _ in try await authFeed.read(request) }
      service.handle(ListCrew.self) { _, _ in Page(items: crew.value) }
      service.handle(ListAccounts.self) { request, _ in
        Page(items: accounts.value.filter { $0.id == request.id })
      }
      service.handle(IssueMailedLink.self) { request, _ in
        var link = try accountLinks.value[request.id].orNotFound("id", "names no link")
        link.path += [UInt8].random(count: 8).hex
        return link
      }
    }
  }
}

/// A filter that is nil lets everything pass.
private func matches<Value: Equatable>(_ value: Value, _ filter: Value?) -> Bool {
  filter.map { $0 == value } ?? true
}
