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
  ) { invocation in
    let operation = invocation.operands[0]
    let source = invocation.operands.dropFirst().first ?? "{}"
    guard operation.split(separator: ".").count >= 2 else {
      throw UsageError(
        "\(operation.quoted) must be SERVICE.OPERATION, such as inventory.ping. See `gear describe`."
      )
    }
    var options = CallOptions(
      timeout: try invocation.number("timeout", in: 0.001...3600).map { .seconds($0) },
      waitsForService: invocation.has("wait"),
      idempotencyKey: invocation["idempotency-key"])
    for header in invocation.all("header") {
      let parts = header.split(separator: ":", maxSplits: 1).map { String($0).trimmed }
      guard parts.count == 2 else { throw UsageError("--header must be NAME:VALUE.") }
      options.headers[parts[0]] = parts[1]
    }
    let body =
      source == "-" || source.hasPrefix("@")
      ? Array(try invocation.terminal.read(String(source.trimmingPrefix("@")))) : Array(source.utf8)
    let request = RequestMessage(
      operation: operation, body: body,
      attachments: try invocation.all("attach").map { try invocation.terminal.read($0) })
    let session = try await Session(invocation)
    var client = session.client
    // A refused token is otherwise replaced by the saved sign-in, and the call made as that user.
    if options.headers.keys.contains(where: { $0.lowercased() == "token" }) {
      client.interceptors = []
    }
    let reply = try await session.suggestingService(Route.service(of: operation)) {
      try await client.exchange(request, options: options)
    }
    let output = invocation["output"]
    if output != "-" { try invocation.terminal.write(JSON.indent(reply.body) + [10]) }
    switch (output, reply.attachments.first) {
    case (let path?, let attachment?): try invocation.terminal.save(attachment, to: path)
    case (let path?, nil):
      throw ServiceError(
        .invalid, "The call succeeded, but its reply has no attachment to save as \(path).")
    case (nil, let attachment?):
      invocation.terminal.warn(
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
