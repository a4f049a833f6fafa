import Foundation
import GearbusBusClient

extension ServiceClient {
  /// A client on the bus that a `client.json` describes: the one at `path`, or else the one that
  /// `GEAR_CONFIG` names. `GEAR_TOKEN`, if set, is its token.
  public static func connect(configurationFile path: String? = nil) throws -> ServiceClient {
    let environment = ProcessInfo.processInfo.environment
    guard let path = path ?? environment["GEAR_CONFIG"] else {
      throw ServiceError(.invalid, "Set GEAR_CONFIG to the client.json that `gear up` writes.")
    }
    let transport = try ZeroMQTransport(configuration: BusConfiguration(contentsOfFile: path))
    return ServiceClient(transport: transport).withToken(environment["GEAR_TOKEN"]?.nonEmpty)
  }
}
