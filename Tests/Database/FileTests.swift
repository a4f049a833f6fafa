import Foundation
import GearbusDatabase
import GearbusTestSupport
import Testing

@Suite struct FileTests {
  private let bus = InProcessBus()

  @Test(arguments: [0, 1, 2 << 20, (2 << 20) + 7]) func aFileComesBackAsItWent(size: Int)
    async throws
  {
    try await startNotes(on: bus)
    let folder = try TemporaryFolder()
    let member = bus.client(as: .member)
    var bytes = Data(count: size)
    for index in stride(from: 0, to: size, by: 4099) {
      bytes[index] = UInt8(truncatingIfNeeded: index + 1)
    }
    var up = [Int64]()
    var down = [Int64]()
    let file = try await member.upload(URL(filePath: folder.write("up.bin", bytes)), to: "notes") {
      up.append($0.completedBytes)
    }
    try await member.download(file.id, from: "notes", to: URL(filePath: folder.path + "/down.bin"))
    { down.append($0.completedBytes) }
    #expect(try Files.read(folder.path + "/down.bin") == bytes)
    #expect(up == stride(from: 0, to: Int64(size), by: 1 << 20) + [Int64(size)])
    #expect(down.last == Int64(size) && file.name == "up.bin")
  }

  @Test func aFileIsForItsUploaderAndStaffWithinAQuota() async throws {
    try await startNotes(on: bus)
    let member = bus.client(as: .member)
    let other = bus.client(as: Identity(id: "other", username: "other", role: .member))
    let file = try await member.upload(Data(count: 3 << 20), named: "a", to: "notes")
    #expect(
      await failure { try await other.download(file.id, from: "notes") { _ in } }?.status
        == .notFound)
    #expect(
      await failure { try await other.call(DeleteFile(service: "notes", id: file.id)) }?.status
        == .notFound)
    #expect(try await bus.client(as: .staff).download(file.id, from: "notes") { _ in } == file)
    #expect(
      await failure { try await member.upload(Data(count: 3 << 20), named: "b", to: "notes") }?
        .status == .tooLarge)
    try await member.call(DeleteFile(service: "notes", id: file.id))
    #expect(try await member.upload(Data(count: 3 << 20), named: "b", to: "notes").isComplete)
  }

  @Test func chunksMustComeInOrderAndStayWithinTheSize() async throws {
    try await startNotes(on: bus)
    let member = bus.client(as: .member)
    let file = try await member.call(
      BeginUpload(service: "notes", name: "a", contentType: "text/plain", size: 4))
    func send(_ count: Int, at offset: Int64) async -> Status? {
      await failure {
        try await member.send(
          UploadChunk(service: "notes", id: file.id, offset: offset),
          attachments: [Data(count: count)])
      }?.status
    }
    #expect(await [send(2, at: 2), send(5, at: 0), send(2, at: 0)] == [.conflict, .invalid, nil])
    #expect(
      await failure { try await member.download(file.id, from: "notes") { _ in } }?.status
        == .conflict)
  }
}
