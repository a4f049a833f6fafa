import Foundation
import GearbusServiceHost
import GearbusZeroMQ

extension Command {
  private static let linkOptions = [
    Option("qr", help: "also show each link as a QR code"),
    Option("print", "FILE", help: "save a PDF of cards with QR codes, to hand out"),
  ]

  static let invite = Command(
    "invite", ["[PERSON...]"], summary: "Invite people or a whole class to sign in",
    details: "Each gets an account that is tied to them, and a link that works once, for 30 days.\n"
      + Values.personHelp,
    options: [
      Option("class", "CLASS", help: "all its students and instructors"),
      Option("no-mail", help: "only give the links"),
    ] + linkOptions + [.room, .json],
    example: "gear invite --class 'Cinematography A' --print invitations.pdf"
  ) { arguments in
    guard !arguments.operands.isEmpty || arguments.has("class") else {
      throw UsageError("Name a PERSON, or a class with --class.")
    }
    let session = try await Session(arguments)
    var request = InvitePeople(mail: !arguments.has("no-mail"))
    for text in arguments.operands {
      request.people = (request.people ?? []) + [try await session.person(text).id]
    }
    if let text = arguments["class"] { request.enrolledIn = try await session.roomClass(text).id }
    let invitations = try await session.client.call(
      request, options: CallOptions(timeout: .minutes(2))
    ).invitations
    let address = await session.publicAddress()
    try Terminal.show(invitations, arguments) {
      Table.render(
        invitations, empty: "The class has nobody in it.", .text("NAME") { $0.name },
        .text("USERNAME") { $0.link?.username },
        .text("MAIL") { $0.mailed ? "on its way" : nil },
        .text("LINK") { $0.link.map { address + $0.path } ?? "has an account already" })
    }
    try await showCodes(of: invitations.compactMap(\.link), at: address, arguments, session)
  }

  static let accountReset = Command(
    "account reset", ["USERNAME"],
    summary: "Make a link with which somebody chooses a new password",
    details: "It works once, for a day. Check who is asking before you hand it over.",
    options: linkOptions + [.json],
    example: "gear account reset sample.student --qr"
  ) { arguments in
    let session = try await Session(arguments)
    let link = try await session.client.call(
      CreateResetLink(id: session.account(arguments.operands[0]).id))
    let address = await session.publicAddress()
    try Terminal.show(link, arguments) { address + link.path }
    try await showCodes(of: [link], at: address, arguments, session)
  }

  static let accountForgot = Command(
    "account forgot", ["USERNAME"], summary: "Ask for a reset link by mail", options: [.json],
    example: "gear account forgot sample.student"
  ) { arguments in
    let reply = try await Session(arguments, signedIn: false).client.call(
      RequestReset(username: arguments.operands[0]))
    try Terminal.show(reply, arguments) {
      "If there is such an account and it has an address, a link is on its way."
    }
  }

  static let accountAccept = Command(
    "account accept", ["LINK"],
    summary: "Choose a password with an invitation, reset or set-up link", details: passwordHelp,
    options: [.json], example: "gear account accept 'http://127.0.0.1:7410/account#SECRET'"
  ) { arguments in
    let session = try await Session(arguments, signedIn: false)
    let link = arguments.operands[0]
    let username = try await session.client.call(CheckAccountLink(link: link)).username
    let request = UseAccountLink(
      link: link, password: try Terminal.password("A password for \(username): ", confirms: true),
      client: clientName)
    try keep(await session.client.call(request), session, arguments)
  }

  static let accountRecover = Command(
    "account recover", ["[USERNAME]"], summary: "Set a lost admin password, on the room's host",
    details:
      "It needs no sign-in, but auth's credential in the room's folder, and the room running.\n"
      + passwordHelp,
    options: [.roomData, .json], example: "gear account recover --data ./room"
  ) { arguments in
    let client = try RoomFolder(hosting: arguments).client(as: "auth")
    let link = try await client.call(RecoverAdmin(username: arguments.operands.first))
    let password = try Terminal.password("A new password for \(link.username): ", confirms: true)
    let signIn = try await client.call(UseAccountLink(link: link.path, password: password))
    try await client.withToken(signIn.token).call(Logout())
    try Terminal.show(signIn.user, arguments) {
      "The password of \(link.username) is set. Their sign-ins and API keys have ended."
    }
  }

  private static func showCodes(
    of links: [AccountLink], at address: String, _ arguments: Arguments, _ session: Session
  ) async throws {
    for link in links where arguments.has("qr") && !arguments.has("json") {
      Terminal.print("\n\(link.name ?? link.username)")
      Terminal.write(
        TerminalCode.draw(try await session.client.call(DrawQRCode(text: address + link.path)).rows)
      )
    }
    guard let path = arguments["print"], !links.isEmpty else { return }
    let cards = try await session.client.send(
      PrintAccountLinks(links: links), options: CallOptions(timeout: .minutes(2)))
    try Terminal.output(cards.attachments.first ?? Data(), to: path)
  }
}
