/// What a server asks of whatever answers its requests.
protocol HTTPApplication: Sendable {
  /// Where its tasks should run.
  var executor: (any TaskExecutor)? { get }
  /// Whether a request is answered while its body is still coming.
  func streamsBody(of request: HTTPRequest) -> Bool
  func respond(to request: HTTPRequest) async -> HTTPResponse
}
