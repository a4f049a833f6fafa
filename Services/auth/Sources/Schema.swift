import GearbusDatabase

extension [Migration] {
  static let auth = [
    Migration(
      "accounts and sign-ins",
      sql: """
        CREATE TABLE accounts (
          id TEXT PRIMARY KEY, username TEXT NOT NULL, username_key TEXT NOT NULL UNIQUE,
          password_hash TEXT NOT NULL, role TEXT NOT NULL, status TEXT NOT NULL,
          registration_key TEXT, created_at BIGINT NOT NULL, version BIGINT NOT NULL);
        CREATE TABLE signing_keys (id TEXT PRIMARY KEY, seed BLOB NOT NULL, created_at BIGINT NOT NULL);
        CREATE TABLE sign_ins (
          id TEXT PRIMARY KEY, account TEXT NOT NULL REFERENCES accounts,
          created_at BIGINT NOT NULL, refreshed_at BIGINT NOT NULL, ended_at BIGINT);
        CREATE INDEX sign_ins_by_account ON sign_ins (account);
        CREATE INDEX sign_ins_by_end ON sign_ins (ended_at);
        CREATE TABLE refresh_tokens (
          hash TEXT PRIMARY KEY, sign_in TEXT NOT NULL REFERENCES sign_ins ON DELETE CASCADE,
          replaced_at BIGINT);
        CREATE INDEX refresh_tokens_by_sign_in ON refresh_tokens (sign_in);
        """)
  ]
}
