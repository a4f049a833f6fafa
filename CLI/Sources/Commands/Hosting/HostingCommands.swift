import Foundation
import GearbusServiceHost
import GearbusZeroMQ

extension Command {
  static let up = Command(
    "up", summary: "Run a room's services on this machine, until Ctrl-C",
    details: """
      Each service is a child process on loopback, restarted if it dies. Once all answer,
      DIR/client.json is written. On a first start, GEAR_ADMIN_PASSWORD or a prompt sets the
      password of the user admin; without either, a one-time link for that is printed.
      """,
    options: [
      .data, Option("port", "N", help: "use ports N to N+19 (default: 7400)"),
      Option(
        "public", "URL",
        help:
          "let other machines in, at an address such as https://cage.local:7443 (default: GEAR_PUBLIC_URL)"
      ),
      Option("replicas", "SERVICE=N", help: "run several instances of a service", repeats: true),
      Option(
        "database", "URL",
        help:
          "keep the data in PostgreSQL; give a password in PGPASSWORD (default: GEAR_DATABASE, else SQLite in DIR)"
      ),
    ],
    example: "gear up --data ./room --replicas inventory=2"
  ) { arguments in
    let plan = try PortPlan(
      firstPort: arguments.number("port", in: 1...65_516) ?? 7400,
      replicas: arguments.all("replicas"))
    let folder = RoomFolder(arguments["data"] ?? Places.defaultRoom)
    let address = try (arguments["public"] ?? Places.setting("GEAR_PUBLIC_URL")).map { text in
      guard let address = WebAddress(text, schemes: "http", "https"), address.isBare else {
        throw UsageError("--public must look like https://cage.local:7443, not \(text.quoted).")
      }
      return address
    }
    try folder.lock()
    let database = arguments["database"] ?? Places.setting("GEAR_DATABASE")
    let hasFiles = Files.exists(folder.folder(of: "auth") + "/auth.sqlite")
    let postgresMark = folder.postgresMark
    if database != nil, hasFiles {
      Terminal.warn(
        "The SQLite data in \(folder.path) is left as it is, and is not used. `gear move-to-postgres` moves it."
      )
    } else if database == nil, Files.exists(postgresMark) {
      Terminal.warn(
        "This room has been run with --database. Without it, it uses other data: SQLite in \(folder.path)."
      )
    }
    var password = Places.setting("GEAR_ADMIN_PASSWORD")
    if password == nil, Terminal.isInteractive,
      WaitingSnapshot(in: folder.folder(of: "auth")) == nil,
      database == nil ? !hasFiles : !Files.exists(postgresMark)
    {
      password = try Terminal.password("Choose a password for the user admin: ", confirms: true)
      try Account.check(password: password ?? "")
    }
    try await Supervisor(
      folder: folder, plan: plan, adminPassword: password, database: database,
      publicAddress: address
    )
    .run { configuration in
      if database != nil { try? Files.write([], to: postgresMark) }
      let isFound = Places.configuration.map { RoomFolder($0).path } == folder.configurationFile
      let file = folder.configurationFile.replacing("'", with: "'\\''")
      Terminal.print(
        """
        The room is up, with \(plan.places.count) processes. Ctrl-C stops it.
          Data and logs: \(folder.path)
          The desk:      \(configuration.web ?? "")\(address.map { ", and for other machines \($0.origin)" } ?? "")
        In another terminal:\(isFound ? "" : "\n  export GEAR_CONFIG='\(file)'")
          gear login
        """)
      // It is refused once there is an admin.
      guard let link = try? await folder.client(as: "auth").call(RecoverAdmin(onlyFirst: true))
      else { return }
      Terminal.print(
        "There is no admin yet. Open this link, or give it to `gear account accept`:\n  \(configuration.web ?? "")\(link.path)"
      )
    }
    Terminal.print("The room has stopped.")
  }

  static let initialize = Command(
    "init", summary: "Make a room's keys, for services that something else starts",
    details:
      "It writes DIR/client.json and DIR/SERVICE/credential.json, and keeps the keys that exist.",
    options: [
      .data,
      Option(
        "registry", "ENDPOINT", help: "where a registry will be (default: tcp://127.0.0.1:7400)",
        repeats: true),
      Option("web", "URL", help: "where the gateway will be (default: http://127.0.0.1:7410)"),
    ],
    example: "gear init --data /room --registry tcp://registry:7400"
  ) { arguments in
    let folder = RoomFolder(arguments["data"] ?? Places.defaultRoom)
    let registries =
      arguments.has("registry") ? arguments.all("registry") : ["tcp://127.0.0.1:7400"]
    guard registries.allSatisfy({ $0.hasPrefix("tcp://") }) else {
      throw UsageError("--registry must look like tcp://HOST:PORT.")
    }
    try JSON.write(
      folder.prepare(
        registries: registries, web: arguments["web"] ?? "http://127.0.0.1:7410"),
      toFile: folder.configurationFile)
    Terminal.print("The keys are in \(folder.path).")
  }
}
