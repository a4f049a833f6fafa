import Testing

@testable import GearbusBusZeroMQ

@Suite struct IOThreadTests {
  @Test func aNameThatIsSlowToLookUpHoldsUpNeitherAddressesNorTheOtherRegistry() {
    let masks = [
      "tcp://10.0.0.7:7400", "tcp://[fd00::a]:7400", "tcp://registry:7400", "tcp://registry-2:7400",
    ].map(IOThreads.affinity)
    #expect(masks[0] == IOThreads.shared && masks[1] == IOThreads.shared && Set(masks).count == 3)
    #expect(IOThreads.affinity(for: "tcp://registry:7500") == masks[2])
  }
}
