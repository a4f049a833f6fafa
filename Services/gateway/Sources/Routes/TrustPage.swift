import Foundation
import GearbusCrypto
import GearbusServiceHost

/// `/trust`: how to make a device trust the local authority, or that authority's certificate.
enum TrustPage {
  static func respond(authority: String?, address: WebAddress?, asFile: Bool) throws -> HTTPResponse
  {
    guard let authority, let address,
      let certificate = Data(
        base64Encoded: authority.split(whereSeparator: \.isNewline).filter { !$0.hasPrefix("-") }
          .joined())
    else {
      throw ServiceError(
        .notFound, "This room has no authority of its own, so there is nothing to trust.")
    }
    guard !asFile else {
      return HTTPResponse(contentType: "application/x-x509-ca-cert", body: Array(authority.utf8))
    }
    let fingerprint = Digest.sha256(Array(certificate)).map { [$0].hex.uppercased() }.joined(
      separator: " ")
    let body: HTML = """
      <p>A browser allows the camera and offline use only over HTTPS. This room makes its own certificates, so each device
      has to be told once to trust them. They are good for <strong>\(address.host)</strong> and no other site.</p>
      <p><a class="button primary" href="/trust/authority.crt">Download the certificate</a></p>
      <section class="card">
      <h2>iPad and iPhone</h2>
      <ol>
      <li>Open this page in Safari, tap the button above, and tap <strong>Allow</strong>.</li>
      <li>Open <strong>Settings</strong>, tap <strong>Profile Downloaded</strong>, and tap <strong>Install</strong>.</li>
      <li>In Settings, go to <strong>General</strong>, <strong>About</strong>, <strong>Certificate Trust Settings</strong>, and turn on <strong>Gearbus authority</strong>.</li>
      </ol>
      </section>
      <section class="card">
      <h2>Other devices</h2>
      <p>Download the certificate and install it as a trusted authority: on Android under Security, as a CA certificate; on
      Windows among the Trusted Root Certification Authorities; on a Mac in Keychain Access, with Always Trust.</p>
      </section>
      <p>Before you install it, compare its SHA-256 fingerprint with the one that this page shows on the room's own machine:</p>
      <p><code>\(fingerprint)</code></p>
      <p><a class="button" href="\(address.origin)/">Continue to \(address.origin)</a></p>
      """
    return HTTPResponse(page: HTML.page(title: "Trust this room", body).markup.utf8)
  }
}
