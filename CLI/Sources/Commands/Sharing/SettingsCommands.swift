import GearbusServiceHost

extension Command {
  static let settingsShow = Command(
    "settings show", summary: "Show the public address, the mail server and the channels",
    options: [.json], example: "gear settings show"
  ) { invocation in
    try show(await Session(invocation).client.call(GetSharingSettings()), invocation)
  }

  static let settingsSet = Command(
    "settings set", summary: "Set the public address or the mail server, or turn channels off",
    details:
      "With --mail-user, the server's password is read at a prompt, or else as a line of standard input.",
    options: [
      Option("address", "URL", help: "what links start with"),
      Option("mail-server", "URL", help: "smtp://HOST:587 or smtps://HOST:465"),
      Option("mail-user", "NAME", help: "to sign in there with"),
      Option("mail-from", "ADDRESS", help: "the sender"),
      Option("mail-plain", "yes|no", help: "whether to use a server that offers no TLS"),
      Option("off", "CHANNEL", help: "a channel that is off; empty for none", repeats: true), .json,
    ],
    example:
      "gear settings set --mail-server smtp://mail.example.edu:587 --mail-user cage --mail-from cage@example.edu"
  ) { invocation in
    let client = try await Session(invocation).client
    let request = try UpdateSharingSettings(
      publicAddress: invocation["address"], mailServer: invocation["mail-server"],
      mailUsername: invocation["mail-user"],
      mailPassword: invocation["mail-user"]?.nonEmpty.map {
        try invocation.terminal.password("The mail password of \($0): ")
      }, mailFrom: invocation["mail-from"],
      mailAllowsPlain: invocation.yesOrNo("mail-plain"),
      disabledChannels: invocation.options["off"]?.filter { !$0.isEmpty }.map(
        ShareChannel.init(name:)))
    try show(await client.call(request), invocation)
  }

  private static func show(_ settings: SharingSettings, _ invocation: Invocation) throws {
    try invocation.show(settings) {
      let details = DetailList.render([
        "Public address": settings.publicAddress,
        "Mail server": settings.mailServer.map {
          $0 + (settings.mailAllowsPlain ? ", even without TLS" : "")
        },
        "Mail user": settings.mailUsername.map {
          $0 + (settings.hasMailPassword ? "" : ", with no password")
        }, "Mail from": settings.mailFrom,
        "Channels off": settings.disabledChannels.map(\.name).joined(separator: ", "),
      ])
      return ([details] + settings.warnings.map { "warning: \($0)" }).joined(separator: "\n")
    }
  }
}
