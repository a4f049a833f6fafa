import Foundation
import GearbusCrypto
import GearbusServiceHost

/// The sign-in to one room, in a file that only its owner can read. It is named for the room's
/// key, so a token is never sent to another room.
struct SavedSignIn {
  private let path: String

  init(room: BusConfiguration) {
    path = "\(Places.signIns)/\(Digest.sha256(text: room.registryKey).prefix(16)).json"
  }

  func save(_ signIn: SignIn) throws {
    try Files.makeDirectory(Places.signIns)
    try JSON.write(signIn, toFile: path, isSecret: true)
  }

  func forget() { unlink(path) }

  /// The saved token, renewed first if it is about to expire. Nil when there is none.
  func token(renewingWith auth: any AuthenticationService) async throws -> String? {
    guard let saved = try? JSON.decode(SignIn.self, fromFile: path) else { return nil }
    guard saved.expiresAt < .now + .minutes(1) else { return saved.token }
    let renewed: SignIn
    do {
      renewed = try await auth.call(
        Refresh(refreshToken: saved.refreshToken), options: CallOptions(timeout: .seconds(5)))
    } catch let error as ServiceError {
      // While auth is away the old token may still do.
      guard error.status == .unauthenticated else { return saved.token }
      forget()
      return nil
    }
    try save(renewed)
    return renewed.token
  }
}
