import GearbusDatabase

/// A problem with an offline step as it is stored. The step itself has a column of its own.
struct StepProblemRecord: StoredRecord {
  var id: StepProblem.ID
  var room: Room.ID
  var operation: String
  var done: Stamp
  var booking: Booking.ID?
  var personName: String?
  var tags: [String]
  var message: String
  var rule: String?
  var isTaken: Bool
  var settled: Stamp?
  var note: String?

  init(_ problem: StepProblem) {
    id = problem.id
    room = problem.room
    operation = problem.operation
    done = problem.done
    booking = problem.booking
    personName = problem.personName
    tags = problem.tags
    message = problem.message
    rule = problem.rule
    isTaken = problem.isTaken
    settled = problem.settled
    note = problem.note
  }

  var value: StepProblem {
    StepProblem(
      id: id, room: room, operation: operation, done: done, booking: booking,
      personName: personName, tags: tags, message: message, rule: rule, isTaken: isTaken,
      settled: settled, note: note)
  }
}
