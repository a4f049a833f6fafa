// The bus's side of the gateway benchmark. `reads SECONDS` prints calls a second, with as many in
// flight as wrk has connections. `agreements` prints the median milliseconds from a check-out's
// reply to its PDF.
import Foundation
import GearbusClient
import GearbusInk
import GearbusZeroMQ

let client = try ServiceClient.connect()

func reads(for seconds: Int) async throws -> Double {
  let end = MonotonicTime.now + .seconds(seconds)
  let executor = (client.transport as? ZeroMQTransport)?.executor
  let calls = try await withThrowingTaskGroup(of: Int.self) { [client] group in
    for _ in 0..<64 {
      group.addTask(executorPreference: executor) {
        var calls = 0
        while .now < end {
          try await client.call(ListRooms())
          calls += 1
        }
        return calls
      }
    }
    return try await group.reduce(0, +)
  }
  return Double(calls) / Double(seconds)
}

func agreements() async throws -> Double {
  let tags = (1...5).map { "UNIT-\($0)" }
  for tag in tags {
    try await client.call(CreateModel(name: "Model of \(tag)", tags: [tag], dayRate: 2500))
  }
  let person = try await client.call(
    CreatePerson(name: "Sample Student", email: "student@example.edu")
  ).id
  let strokes = (0..<3).map { stroke in
    (0..<150).map { index -> InkPoint in
      let start = Double(stroke * 160)
      let step = Double(index)
      return InkPoint(x: start + step + 18 * cos(step / 4), y: 30 * sin(step / 4), time: step * 8)
    }
  }
  var times: [Double] = []
  for _ in 0..<41 {
    let loan = try await client.call(
      WalkUp(person: person, to: .open, tags: tags, signature: Signature(strokes: strokes)))
    let start = MonotonicTime.now
    try await client.call(GetAgreement(booking: loan.id))
    times.append((.now - start) / .milliseconds(1))
    try await client.call(CheckIn(booking: loan.id))
    try await client.call(Shelve(booking: loan.id))
  }
  return times.sorted()[times.count / 2]
}

let words = CommandLine.arguments
print(try await words[1] == "reads" ? reads(for: Int(words[2]) ?? 1) : agreements())
