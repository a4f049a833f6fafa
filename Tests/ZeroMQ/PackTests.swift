import GearbusMessaging
import Testing

@testable import GearbusBusZeroMQ

struct PackTests {
  private func frame(of count: Int, header: (Int) -> String = { _ in "GEAR/1 a.b" }) -> [UInt8] {
    var pack = Pack()
    for id in 0..<count {
      pack.append(
        id: Int64(id), timeoutMilliseconds: Int64(1000 + id), header: Array(header(id).utf8),
        body: Array("{\"n\":\(id)}".utf8))
    }
    return pack.take() ?? []
  }

  @Test func entriesComeBackInOrderWithTheirOwnHeaders() throws {
    let names = ["a.b", "a.b", "a.c", "a.b", "a.b"]
    let entries = try #require(Pack.entries(of: frame(of: 5) { "GEAR/1 \(names[$0])" }))
    #expect(entries.map(\.id) == [0, 1, 2, 3, 4])
    #expect(entries.map(\.timeoutMilliseconds) == [1000, 1001, 1002, 1003, 1004])
    #expect(entries.map { $0.header == nil } == [false, true, false, false, true])
    #expect(entries[3].body == Array(#"{"n":3}"#.utf8))
    var reader = PackHeaderReader()
    let subjects = entries.map {
      reader.advance(to: $0)
      return reader.header.subject
    }
    #expect(subjects == names)
  }

  @Test func everyPackCarriesItsFirstHeader() throws {
    var pack = Pack()
    for _ in 0..<2 {
      pack.append(id: 1, header: Array("GEAR/1 a.b".utf8), body: [])
      let taken = pack.take()
      #expect(Pack.entries(of: try #require(taken))?.first?.header != nil)
    }
    #expect(pack.take() == nil)
  }

  @Test func aCutPackIsRefusedWholeUnlessItEndsBetweenEntries() {
    let whole = frame(of: 3)
    let ends = (1...3).map { frame(of: $0).count }
    for length in 11...whole.count {
      #expect(
        Pack.entries(of: Array(whole[..<length]))?.count
          == ends.firstIndex(of: length).map { $0 + 1 })
    }
  }

  @Test func aPackBeyondTheLimitsIsRefused() {
    #expect(Pack.entries(of: frame(of: Pack.entryLimit))?.count == Pack.entryLimit)
    #expect(Pack.entries(of: frame(of: Pack.entryLimit + 1)) == nil)
    var pack = Pack()
    pack.append(id: 1, header: [65], body: [UInt8](repeating: 32, count: Pack.bodyLimit + 1))
    #expect(pack.take().flatMap(Pack.entries) == nil)
  }

  @Test(arguments: [UInt64(1), 2, 3]) func damagedPacksNeverYieldMoreThanTheyHold(seed: UInt64) {
    var generator = SeededGenerator(seed: seed)
    for _ in 0..<2000 {
      var bytes = frame(of: 4)
      for _ in 0..<3 {
        bytes[.random(in: 10..<bytes.count, using: &generator)] = .random(
          in: 0...255, using: &generator)
      }
      let held = Pack.entries(of: bytes)?.reduce(0) { $0 + $1.body.count + ($1.header?.count ?? 0) }
      #expect(held ?? 0 < bytes.count, "seed \(seed)")
    }
  }
}
