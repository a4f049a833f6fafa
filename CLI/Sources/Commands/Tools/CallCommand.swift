import GearbusServiceHost

extension Command {
  static let call = Command(
    "call", ["SERVICE.OPERATION", "[JSON | @FILE | -]"],
    summary: "Send any one message, and print the reply",
    details: "`gear describe` lists the operations and their fields. Without a body it sends {}.",
    options: [
      Option("output", "FILE", help: "save the reply's attachment here"),
      Option("attach", "FILE", help: "send this file along", repeats: true),
      Option(
        "idempotency-key", "KEY",
        help: "a write with the same key happens once (default: a random one)"),
      Option("header", "NAME:VALUE", help: "add a header line", repeats: true),
      Option("timeout", "SECONDS", help: "the deadline (default: 30)"),
      Option("wait", help: "wait for the service to appear, up to the deadline"),
      Option("json", help: "print a failure as JSON too"),
    ],
    example: "gear call inventory.createPerson '{\"name\": \"Sample Student\"}'"
  ) { arguments in
    let operation = arguments.operands[0]
    let source = arguments.operands.dropFirst().first ?? "{}"
    guard operation.split(separator: ".").count >= 2 else {
      throw UsageError(
        "\(operation.quoted) must be SERVICE.OPERATION, such as inventory.ping. See `gear describe`."
      )
    }
    var options = CallOptions(
      timeout: try arguments.number("timeout", in: 0.001...3600).map { .seconds($0) },
      waitsForService: arguments.has("wait"),
      idempotencyKey: arguments["idempotency-key"])
    for header in arguments.all("header") {
      let parts = header.split(separator: ":", maxSplits: 1).map { String($0).trimmed }
      guard parts.count == 2 else { throw UsageError("--header must be NAME:VALUE.") }
      options.headers[parts[0]] = parts[1]
    }
    let body =
      source == "-" || source.hasPrefix("@")
      ? Array(try Terminal.input(String(source.trimmingPrefix("@")))) : Array(source.utf8)
    let request = RequestMessage(
      operation: operation, body: body,
      attachments: try arguments.all("attach").map { try Terminal.input($0) })
    let session = try await Session(arguments)
    let reply = try await session.suggestingService(Route.service(of: operation)) {
      try await session.client.exchange(request, options: options)
    }
    let output = arguments["output"]
    if output != "-" { Terminal.write(JSON.indent(reply.body) + [10]) }
    switch (output, reply.attachments.first) {
    case (let path?, let attachment?): try Terminal.output(attachment, to: path)
    case (let path?, nil):
      throw ServiceError(
        .invalid, "The call succeeded, but its reply has no attachment to save as \(path).")
    case (nil, let attachment?):
      Terminal.warn(
        "The reply has an attachment of \(attachment.count) bytes. --output FILE saves it.")
    case (nil, nil): break
    }
  }
}

extension Session {
  /// Runs a call to a service that the user named, and suggests another name if there is none.
  func suggestingService<Value>(_ service: String, _ call: () async throws -> Value) async throws
    -> Value
  {
    do {
      return try await call()
    } catch var error as ServiceError
      where error.details["service"]?.string == service && !coreServices.contains(service)
    {
      let running = try? await client.call(Resolve()).instances.map(\.service)
      error.message += Spelling.hint(
        for: service, among: (coreServices + (running ?? [])).filter { $0 != service })
      throw error
    }
  }
}
