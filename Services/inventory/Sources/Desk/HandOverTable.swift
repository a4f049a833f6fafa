import Foundation
import GearbusDatabase

// A hand-over is kept as the JSON of `HandOver`, since it must never follow a later edit. So a
// field that is added to it, or to a type within it, has to be optional.
extension Ledger {
  func record(_ handOver: HandOver) throws {
    var unsigned = handOver
    unsigned.signature = nil
    try transaction.run(
      """
      INSERT INTO hand_overs VALUES (
        \(handOver.id), \(handOver.booking.id), \(handOver.sequence), \(Data(JSON.encode(unsigned))),
        \(handOver.signature.map { try Data(JSON.encode($0)) }))
      """)
    transaction.recordChange("handOver", id: handOver.id, room: handOver.room.id)
  }

  func handOverCount(of booking: Booking.ID) throws -> Int {
    try transaction.first("SELECT COUNT(*) AS n FROM hand_overs WHERE booking = \(booking)") {
      try $0["n"]
    } ?? 0
  }

  func listHandOvers(_ request: ListHandOvers) throws -> Page<HandOver> {
    _ = try booking(request.booking, field: "booking")
    let filter = SQL.all("booking = \(request.booking)", request.id.map { "id = \($0)" })
    return try transaction.page(
      request, of: "SELECT *, sequence AS sort_key FROM hand_overs WHERE \(filter)"
    ) { row in
      var handOver = try JSON.decode(HandOver.self, from: Array(row["record"] as Data))
      if request.id != nil {
        handOver.signature = try (row["signature"] as Data?).map {
          try JSON.decode(Signature.self, from: Array($0))
        }
      }
      return handOver
    }
  }
}
