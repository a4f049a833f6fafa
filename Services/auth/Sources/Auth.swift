import GearbusCrypto
import GearbusDatabase

extension ServiceDefinition {
  package static let auth = auth(hasher: .standard)

  /// Accounts and sign-ins. It calls nobody, and it alone can sign a token.
  package static func auth(hasher: PasswordHasher) -> ServiceDefinition {
    ServiceDefinition("auth", version: gearbusVersion) { service in
      let database = try await service.openDatabase(migrations: .auth)
      try await database.write { try SigningKeys($0).ensureOne() }
      let passwords = try Passwords(hasher: hasher)
      let accounts = Accounts(database: database, passwords: passwords)
      let signIns = SignIns(database: database, passwords: passwords)
      let links = AccountLinks(database: database, passwords: passwords)
      let keys = APIKeys(database: database)
      let crew = Crew(database: database)
      let devices = Devices(database: database, passwords: passwords)

      let settings = service.environment.settings
      if let link = try await links.ensureAdmin(password: settings["GEAR_ADMIN_PASSWORD"]?.nonEmpty)
      {
        let address = settings["GEAR_PUBLIC_URL"] ?? ""
        service.log.warning(
          "There is no admin yet. Open this link to become the first: \(address)\(link.path)")
      }

      service.handle(Register.self, accounts.register)
      service.handle(ListAccounts.self, accounts.list)
      service.handle(UpdateAccount.self, accounts.update)
      service.handle(SetRole.self, accounts.setRole)
      service.handle(BindCampusAccount.self, accounts.bindToCampus)
      service.handle(ChangePassword.self, accounts.changePassword)
      service.handle(GetProfile.self, accounts.profile)
      service.handle(UpdateProfile.self, accounts.updateProfile)
      service.handle(ExportAccount.self, accounts.export)
      service.handle(EraseAccount.self, accounts.erase)

      service.handle(Login.self, signIns.login)
      service.handle(CampusLogin.self, signIns.campusLogin)
      service.handle(Refresh.self, signIns.refresh)
      service.handle(Logout.self, signIns.logout)
      service.handle(ListSignIns.self, signIns.list)
      service.handle(EndSignIn.self, signIns.end)
      service.handle(GetTokenRules.self, signIns.tokenRules)
      service.handle(RotateSigningKey.self, signIns.rotateKey)

      service.handle(CheckAccountLink.self, links.check)
      service.handle(UseAccountLink.self, links.use)
      service.handle(RequestReset.self, links.requestReset)
      service.handle(CreateResetLink.self, links.createResetLink)
      service.handle(CreateInvitations.self, links.invite)
      service.handle(IssueMailedLink.self, links.issueMailed)
      service.handle(RecoverAdmin.self, links.recoverAdmin)

      service.handle(CreateKey.self, keys.create)
      service.handle(ListKeys.self, keys.list)
      service.handle(RevokeKey.self, keys.revoke)
      service.handle(ExchangeKey.self, keys.exchange)

      service.handle(EnrolDevice.self, devices.enrol)
      service.handle(ListDevices.self, devices.list)
      service.handle(RevokeDevice.self, devices.revoke)
      service.handle(SetPin.self, devices.setPin)
      service.handle(SetBadge.self, devices.setBadge)
      service.handle(ListWorkers.self, devices.listWorkers)
      service.handle(SwitchWorker.self, devices.switchWorker)

      service.handle(InviteCrew.self, crew.invite)
      service.handle(AcceptCrew.self, crew.accept)
      service.handle(RemoveCrew.self, crew.remove)
      service.handle(ListCrew.self, crew.list)
      service.handle(FindCrewMate.self, crew.find)

      service.background("forgetting what has lapsed") {
        while true {
          try await database.write { transaction in
            try SignInTable(transaction).prune()
            try SigningKeys(transaction).prune()
            try LinkTable(transaction).prune()
          }
          try await Task.sleep(for: .minutes(5))
        }
      }
    }
  }
}
