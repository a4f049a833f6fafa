import GearbusDatabase

extension Identity {
  /// What of the feed somebody sees who is not staff of its room.
  var visibleChanges: SQL {
    let desks = rooms.filter { $0.value.includes(.desk) }.keys.sorted()
    let people: SQL = "SELECT id FROM people WHERE account = \(id)"
    let bookings: SQL = "SELECT id FROM bookings WHERE person IN (\(people))"
    return role.includes(.desk)
      ? "1 = 1"
      : """
      \(.oneOf("room", desks)) OR kind IN ('room', 'group')
      OR (kind = 'model' AND id IN (SELECT id FROM models WHERE \(ModelAccess.unrestricted)))
      OR (kind = 'person' AND id IN (\(people)))
      OR (kind = 'booking' AND id IN (\(bookings) UNION SELECT booking FROM booking_crew WHERE account = \(id)))
      OR (kind = 'handOver' AND id IN (SELECT id FROM hand_overs WHERE booking IN (\(bookings))))
      OR (kind = 'entry' AND id IN (SELECT id FROM entries WHERE booking IN (\(bookings))))
      """
  }
}
