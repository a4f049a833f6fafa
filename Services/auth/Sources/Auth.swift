import GearbusCrypto
import GearbusDatabase

extension ServiceDefinition {
  package static let auth = auth(hasher: .standard)

  /// Accounts and sign-ins. It calls nobody, and it alone can sign a token.
  package static func auth(hasher: PasswordHasher) -> ServiceDefinition {
    ServiceDefinition("auth", version: gearbusVersion) { service in
      let database = try await service.openDatabase(migrations: .auth)
      let passwords = try Passwords(hasher: hasher)
      let accounts = Accounts(database: database, passwords: passwords)
      let signIns = try await SignIns(database: database, passwords: passwords)
      if try await !accounts.ensureAdmin(
        password: service.environment.settings["GEAR_ADMIN_PASSWORD"]?.nonEmpty)
      {
        service.log.warning("There is no admin yet. Start again with GEAR_ADMIN_PASSWORD set.")
      }

      service.handle(Register.self, accounts.register)
      service.handle(ListAccounts.self, accounts.list)
      service.handle(UpdateAccount.self, accounts.update)
      service.handle(ChangePassword.self, accounts.changePassword)
      service.handle(Login.self, signIns.login)
      service.handle(Refresh.self, signIns.refresh)
      service.handle(Logout.self, signIns.logout)
      service.handle(GetTokenRules.self, signIns.tokenRules)
      service.background("forgetting old sign-ins") {
        while true {
          try await database.write { try SignInTable($0).prune() }
          try await Task.sleep(for: .hours(1))
        }
      }
    }
  }
}
