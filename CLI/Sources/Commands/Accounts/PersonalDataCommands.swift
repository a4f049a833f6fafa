import GearbusServiceHost

extension Command {
  static let personExport = Command(
    "person export", ["PERSON"], summary: "Save all that is held about a person",
    details: "The folder gets person.json and their agreements.\n" + Values.personHelp,
    options: [Option("output", "DIR", help: "the folder to make (default: their id)"), .room],
    example: "gear person export 20310042 --output ./request"
  ) { invocation in
    let session = try await Session(invocation)
    let person = try await session.person(invocation.operands[0])
    let data = try await contents(
      of: session.client.send(ExportPerson(id: person.id)), session.client)
    let folder = invocation["output"] ?? person.id.description
    try Files.makeDirectory(folder)
    try Files.write(data, to: folder + "/person.json", isSecret: true)
    let signed = try JSON.decode(ExportPerson.Dossier.self, from: Array(data)).handOvers.filter {
      $0.kind == .out && $0.person.erasedAt == nil
    }
    for handOver in signed {
      let agreement = try await session.client.send(
        GetAgreement(booking: handOver.booking.id, handOver: handOver.id))
      try Files.write(
        agreement.attachments.joined(),
        to: "\(folder)/agreement-\(handOver.booking.number)-\(handOver.id).pdf", isSecret: true)
    }
    try invocation.terminal.print(
      "Saved the data of \(person.name) and \(counted(signed.count, "agreement")) in \(folder).")
  }

  static let personErase = Command(
    "person erase", ["PERSON"],
    summary: "Erase a person's details, signatures, agreements and account",
    details:
      "It cannot be undone. Bookings, money and history stay, under a bare id.\nPERSON is their whole name, number or address.",
    options: [.room, .json], example: "gear person erase 20310042"
  ) { invocation in
    let session = try await Session(invocation)
    let person = try await session.person(invocation.operands[0])
    try NameMatch.requireWhole(invocation.operands[0], among: Session.names(of: person))
    try invocation.show(
      await session.client.call(
        ErasePerson(id: person.id), options: CallOptions(timeout: .minutes(5)))
    ) { "\(person.name) has been erased." }
  }
}
