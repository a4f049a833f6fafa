import GearbusDatabase

extension Identity {
  /// What of the feed somebody sees who is not staff of its room.
  var visibleChanges: SQL {
    let desks = rooms.filter { $0.value.includes(.desk) }.keys.sorted()
    let people: SQL = "SELECT id FROM people WHERE account = \(id)"
    let bookings: SQL = "SELECT id FROM bookings WHERE person IN (\(people))"
    let students: SQL = """
      SELECT person FROM class_people WHERE teaches = 0 AND class IN (
        SELECT class FROM class_people JOIN classes ON classes.id = class
        WHERE teaches = 1 AND archived = 0 AND person IN (\(people)))
      """
    return role.includes(.desk)
      ? "1 = 1"
      : """
      \(.oneOf("room", desks)) OR kind IN ('room', 'group', 'rule', 'draw')
      OR (kind = 'model' AND id IN (SELECT id FROM models WHERE \(ModelAccess.unrestricted)))
      OR (kind = 'person' AND id IN (\(people)))
      OR (kind = 'booking' AND id IN (\(bookings) UNION SELECT booking FROM booking_crew WHERE account = \(id)))
      OR (kind = 'booking' AND id IN (SELECT id FROM bookings WHERE person IN (\(students))))
      OR (kind = 'training' AND id IN (SELECT id FROM trainings WHERE person IN (\(people))))
      OR (kind = 'waitlistEntry' AND id IN (SELECT id FROM waitlist WHERE person IN (\(people))))
      OR (kind = 'drawEntry' AND id IN (SELECT id FROM draw_entries WHERE person IN (\(people))))
      OR (kind = 'problem' AND id IN (SELECT id FROM problems WHERE booking IN (\(bookings))))
      OR (kind = 'handOver' AND id IN (SELECT id FROM hand_overs WHERE booking IN (\(bookings))))
      OR (kind = 'entry' AND id IN (SELECT id FROM entries WHERE booking IN (\(bookings))))
      """
  }
}
