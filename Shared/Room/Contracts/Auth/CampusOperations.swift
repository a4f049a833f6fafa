import GearbusMessaging

/// Signs in the user whom the campus's sign-on proxy named. It gives `not-found` until an account
/// has that `campusId`.
package struct CampusLogin: AuthenticationRequest {
  package typealias Reply = SignIn
  package static let route = Route(
    "auth.campusLogin", access: .services("gateway"), effect: .secretWrite,
    summary: "Signs in whom the campus's sign-on proxy named.")
  package static let example = CampusLogin(campusId: "sstudent")

  package var campusId: String
  package var client: String?
  package var address: String?

  package init(campusId: String, client: String? = nil, address: String? = nil) {
    self.campusId = campusId
    self.client = client
    self.address = address
  }

  package func validate() throws {
    try Check.name(campusId, field: "campusId", maxLength: 254)
    try Check.line(client, field: "client")
    try Check.line(address, field: "address")
  }
}

/// Lets a person's account, or a new one, sign in through the campus. An account that has a role
/// is refused, since staff can edit the people who are matched: an admin sets its `campusId`.
package struct BindCampusAccount: AuthenticationRequest {
  package typealias Reply = Account
  package static let route = Route(
    "auth.bindCampusAccount", access: .services("inventory"), effect: .write,
    summary: "Lets a member's account sign in through the campus.")
  package static let example = BindCampusAccount(campusId: "sstudent", name: "Sample Student")

  package var campusId: String
  package var account: Account.ID?
  package var name: String
  package var email: String?

  package init(campusId: String, account: Account.ID? = nil, name: String, email: String? = nil) {
    self.campusId = campusId
    self.account = account
    self.name = name
    self.email = email
  }
}

/// Finds the person whose username, e-mail address or number the campus named, and gives them an
/// account with that `campusId`.
package struct MatchCampusUser: InventoryRequest {
  package typealias Reply = NoReply
  package static let route = Route(
    "inventory.matchCampusUser", access: .services("gateway"), effect: .write,
    summary: "Gives an account to the person whom the campus named.")
  package static let example = MatchCampusUser(campusId: "sstudent")

  package var campusId: String

  package init(campusId: String) {
    self.campusId = campusId
  }

  package func validate() throws { try Check.name(campusId, field: "campusId", maxLength: 254) }
}
