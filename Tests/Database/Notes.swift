import GearbusDatabase
import GearbusTestSupport

/// A small service to test the storage with.
struct AddNote: ServiceRequest {
  typealias Reply = Int
  static let route = Route("notes.add", access: .member, effect: .write)
  static let example = AddNote(text: "hello")

  var text: String
  var fails: Bool?
}

struct ListNotes: ListRequest {
  typealias Item = String
  typealias Reply = Page<String>
  static let route = Route("notes.list", access: .member, effect: .read)
  static let example = ListNotes()

  var limit: Int?
  var cursor: String?
}

let notesSchema = [
  Migration("notes", sql: "CREATE TABLE notes (id TEXT PRIMARY KEY, text TEXT NOT NULL)")
]

/// Starts the service, and returns its database too.
@discardableResult
func startNotes(on bus: InProcessBus, _ environment: ServiceEnvironment? = nil) async throws
  -> Database
{
  let opened = Latch<Database>()
  let definition = ServiceDefinition("notes") { service in
    let database = try await service.openDatabase(migrations: notesSchema)
    opened.open(database)
    service.serveFiles(from: database, bytesPerCaller: 5 << 20)
    service.handle(AddNote.self) { request, call in
      try await database.write(for: call) { transaction in
        let number = try transaction.rows("SELECT id FROM notes") { _ in }.count + 1
        try transaction.run("INSERT INTO notes VALUES (\(String(number)), \(request.text))")
        transaction.recordChange("note", id: number)
        guard request.fails != true else { throw ServiceError(.conflict, "Asked to fail.") }
        guard request.text != "second" || number > 1 else {
          throw ServiceError(.notFound, "There is no first.")
        }
        return number
      }
    }
    service.handle(ListNotes.self) { request, _ in
      try await database.read {
        try $0.page(request, of: "SELECT *, text AS sort_key FROM notes") { try $0["text"] }
      }
    }
  }
  try await bus.start(definition, environment: environment ?? .init(TestStorage()))
  return try await opened.wait()
}
