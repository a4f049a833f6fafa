import Foundation
import GearbusServiceHost
import GearbusTestSupport
import Testing

@testable import GearbusGateway

/// Lists, change feeds, files and shared links, which are written a part at a time.
@Suite struct StreamTests {
  private func list(_ body: String, as type: String, from gateway: TestGateway) async throws
    -> HTTPResponse
  {
    var headers = gateway.bearer()
    headers["accept"] = type
    return try await gateway.call("inventory.listSamples", body, headers: headers)
  }

  @Test func aListAsLinesHasEveryPage() async throws {
    let gateway = try await TestGateway()
    let response = try await list(
      #"{"limit": 2, "fields": ["tag"]}"#, as: "application/jsonl", from: gateway)
    #expect(response["Content-Type"] == "application/jsonl; charset=utf-8")
    #expect(response.text == "{\"tag\":\"T1\"}\n{\"tag\":\"T2\"}\n{\"tag\":\"T3\"}\n")
    #expect(
      try gateway.services.bodies(of: "inventory.listSamples").map { $0["cursor"] } == [nil, "2"])
  }

  @Test func aListAsCSVHasTheChosenColumnsAndNoFormula() async throws {
    let gateway = try await TestGateway()
    #expect(
      try await list(#"{"fields": ["name", "tag"]}"#, as: "text/csv", from: gateway).text
        == "name,tag\r\n\"'=Cam, \"\"<&>\"\"\",T1\r\n,T2\r\nTripod,T3\r\n")
    #expect(
      try await list(#"{"cursor": "2"}"#, as: "text/csv", from: gateway).text
        == "tag,name,role,custom\r\nT3,Tripod,member,{}\r\n")
    #expect(
      try gateway.services.bodies(of: "inventory.listSamples").map { $0["limit"] } == [500, 500])
  }

  @Test func aListAsXMLEscapesTextAndPutsOddKeysInAttributes() async throws {
    let gateway = try await TestGateway()
    let response = try await list(
      #"{"fields": ["name", "custom"]}"#, as: "text/html, text/csv;q=0.5, application/xml;q=0.9",
      from: gateway)
    #expect(
      response.text == """
        <?xml version="1.0" encoding="UTF-8"?>
        <items>
        <item><custom><entry key="a b">x</entry><sizes><item>1</item><item>true</item></sizes>\
        <entry key="xml">y</entry></custom><name>=Cam, &#34;&#60;&#38;&#62;&#34;</name></item>
        <item><custom></custom></item>
        <item><custom></custom><name>Tripod</name></item>
        </items>

        """)
  }

  @Test func aListThatIsRefusedHasItsStatusAndWhatIsNoListStaysJSON() async throws {
    let gateway = try await TestGateway()
    for body in [#"{"limit": 0}"#, "[]"] {
      #expect(try await list(body, as: "text/csv", from: gateway).status == 400)
    }
    #expect(
      try await gateway.call("inventory.listSamples", headers: ["accept": "text/csv"]).status == 401
    )
    #expect(
      try await gateway.call("inventory.echo", headers: ["accept": "text/csv"]).echo == Echo.Reply()
    )
    #expect(
      try await list("", as: "text/csv;q=0", from: gateway).value?["items"]?.array?.count == 3)
  }

  @Test func aListWhoseLaterPageFailsDoesNotEndAsIfWhole() async throws {
    let gateway = try await TestGateway()
    var headers = gateway.bearer()
    headers["accept"] = "text/csv"
    let response = try await gateway.open(
      "POST", "/api/v1/inventory.listSamples", body: Array(#"{"limit": 1}"#.utf8), headers: headers)
    await gateway.services.bus.stop("inventory")
    #expect(response.status == 200)
    #expect(await failure { try await response.whole() }?.status == .unavailable)
  }

  private static func event(_ position: Int, _ id: String) -> String {
    "id: \(position)\nevent: change\n"
      + #"data: {"kind":"unit","id":"\#(id)","version":1,"cursor":"\#(position)"}"# + "\n\n"
  }

  @Test(
    arguments: [
      ("", nil, "id: 2\nevent: position\ndata: {}\n\n"),
      ("?cursor=0", nil, event(1, "a") + event(2, "b")), ("?cursor=0", "1", event(2, "b")),
      ("", "elsewhere", "id: 2\nevent: reset\ndata: {}\n\n"),
    ] as [(String, String?, String)])
  func aFeedStartsAtItsCursorAndGoesOnUntilASignOut(
    query: String, lastEvent: String?, start: String
  )
    async throws
  {
    let gateway = try await TestGateway()
    let services = gateway.services
    services.state.withLock { $0.changes = ["a", "b"] }
    let token = services.signIn("sample").token
    var headers = ["authorization": "Bearer " + token]
    headers["last-event-id"] = lastEvent
    let response = try await gateway.open(
      "GET", "/api/v1/inventory.changes" + query, headers: headers)
    #expect(response["Content-Type"] == "text/event-stream")
    let stream = Task { try await response.whole().text }
    func waitsAfter(_ cursor: JSONValue) async throws -> Bool {
      try await waitUntil {
        try services.bodies(of: "inventory.changes").contains {
          $0["cursor"] == cursor && $0["waitMs"] != nil
        }
      }
    }
    try #require(try await waitsAfter("2"))
    services.state.withLock { $0.changes.append("c") }
    try #require(try await waitsAfter("3"))
    services.end(token)
    services.state.withLock { $0.changes.append("after the sign-out") }
    #expect(try await stream.value == "retry: 1000\n\n" + start + Self.event(3, "c"))
  }

  @Test func aFeedNeedsASignIn() async throws {
    let gateway = try await TestGateway()
    #expect(try await gateway.get("/api/v1/inventory.changes").status == 401)
  }

  @Test func aFileTransferThatCannotStartSaysWhy() async throws {
    let gateway = try await TestGateway(running: ["inventory", "sharing"])
    for (method, path, code) in [
      ("PUT", "sharing", 411), ("PUT", "inventory", 404), ("GET", "sharing/fil_2", 404),
      ("GET", "sharing", 405), ("PUT", "sharing/fil_1", 405),
    ] {
      let response = try await gateway.send(
        method, "/api/v1/files/" + path, headers: gateway.bearer())
      #expect(response.status == code, "\(method) \(path)")
    }
    #expect(try await gateway.get("/api/v1/files/sharing/fil_1").status == 401)
  }

  @Test func aLinkGivesABrowserItsPageAndOtherClientsItsFirstItem() async throws {
    let gateway = try await TestGateway(running: ["sharing"])
    let browser = ["accept": "text/html,*/*;q=0.8"]
    let page = try await gateway.get("/s/secret", headers: browser)
    #expect(
      page.text == "page" && page["Content-Security-Policy"]?.contains("script-src 'self'") == true)
    #expect(page["Referrer-Policy"] == "no-referrer" && page["X-Robots-Tag"] == "noindex")
    let item = try await gateway.get("/s/secret")
    #expect(item.text == "0.0 0.1 0.2 " && item["Content-Type"] == "application/pdf")
    #expect(try await gateway.get("/s/secret/3", headers: browser).text == "3.0 3.1 3.2 ")
    #expect(try await gateway.get("/s/secret/first").status == 404)
    let ended = try await gateway.get("/s/other", headers: browser)
    #expect(ended.status == 404 && ended.text.contains("<p>The link &#60;has&#62; ended.</p>"))
  }

  @Test func aCalendarThatTheReaderHasIsNotSentAgain() async throws {
    let gateway = try await TestGateway(running: ["sharing"])
    let tag = try #require(await gateway.get("/s/secret/9")["ETag"])
    let again = try await gateway.get("/s/secret/9", headers: ["if-none-match": tag])
    #expect(again.status == 304 && again.text.isEmpty && again["ETag"] == tag)
    let older = try await gateway.get("/s/secret/9", headers: ["if-none-match": "\"v_0\""])
    #expect(older.status == 200 && older.text == "calendar")
  }

  @Test func onlyAVisitFromElsewhereCountsAsALinksView() async throws {
    let gateway = try await TestGateway(running: ["sharing"])
    for (method, site) in [("GET", "cross-site"), ("GET", "same-origin"), ("HEAD", "none")] {
      _ = try await gateway.send(
        method, "/s/secret", headers: ["accept": "text/html", "sec-fetch-site": site])
    }
    #expect(
      try gateway.services.bodies(of: "sharing.openLink").map { $0["counts"] } == [
        true, false, false,
      ])
  }
}
