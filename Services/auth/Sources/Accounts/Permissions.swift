import GearbusDatabase

// Who may act on whose account.
extension Caller {
  /// Whoever can reset an account can become it, so staff manage only those who can do less than
  /// they can in every room.
  func requireMayManage(_ account: Account) throws {
    let user = try requireUser()
    let outranks =
      (account.role == .member || (account.role == .desk && isStaff))
      && account.rooms.allSatisfy { $0.role == .desk && user.role(in: $0.room).includes(.staff) }
    guard isAdmin || outranks else {
      throw ServiceError(
        .forbidden, "Only an admin can manage staff, or the desk workers of another room.")
    }
  }

  /// The user, unless they came by a PIN, a badge or an API key: none of those may be traded for
  /// a credential that would outlast or outrank it.
  @discardableResult
  func requireDirectSignIn() throws -> Identity {
    guard !isDelegated else {
      throw ServiceError(
        .forbidden, "This needs a sign-in with a password, not a PIN, a badge or an API key.")
    }
    return try requireUser()
  }
}
