// The least that SQLite has to do for the inventory's two hot calls, on a copy of its database with
// the same indexes and sync. `bare-sqlite FILE catalogue|booking SEED` prints a call's mean
// milliseconds.
#include <sqlite3.h>

#include "../require.h"

enum { MODELS = 2000, PEOPLE = 400, CATALOGUES = 20, BOOKINGS = 500 };
static const sqlite3_int64 DAY = 86400000;
static sqlite3 *database;
static char models[MODELS][40], people[PEOPLE][40];

static sqlite3_stmt *prepare(const char *sql) {
  sqlite3_stmt *statement;
  REQUIRE(sqlite3_prepare_v2(database, sql, -1, &statement, NULL) == SQLITE_OK);
  return statement;
}

// Runs a statement to its end, and returns the sum of its last column.
static long run(sqlite3_stmt *statement) {
  long sum = 0;
  int code, last = sqlite3_column_count(statement) - 1;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) sum += sqlite3_column_int(statement, last);
  REQUIRE(code == SQLITE_DONE);
  sqlite3_reset(statement);
  return sum;
}

static void read_ids(const char *sql, char ids[][40], int count) {
  sqlite3_stmt *statement = prepare(sql);
  for (int index = 0; index < count; index++) {
    REQUIRE(sqlite3_step(statement) == SQLITE_ROW);
    snprintf(ids[index], 40, "%s", sqlite3_column_text(statement, 0));
  }
  sqlite3_finalize(statement);
}

static void bind_period(sqlite3_stmt *statement, sqlite3_int64 start) {
  sqlite3_bind_int64(statement, 1, start);
  sqlite3_bind_int64(statement, 2, start + 3 * DAY);
}

static sqlite3_int64 some_start(void) { return time(NULL) * 1000 + (2 + rand() % 88) * DAY; }

// A sum in place of the peak, and no thought of pins, buffers or late gear.
#define FREE_UNITS                                                                       \
  "lendable_units - (SELECT COALESCE(SUM(quantity), 0) FROM holds WHERE model = models.id" \
  " AND ends > ?1 AND starts < ?2 AND stage IN ('held', 'prepped', 'out'))"

static double catalogue(void) {
  sqlite3_stmt *list = prepare("SELECT id, name, " FREE_UNITS " FROM models");
  bind_period(list, some_start());
  run(list);
  double start = now_seconds();
  for (int round = 0; round < CATALOGUES; round++) {
    bind_period(list, some_start());
    REQUIRE(run(list) > 0);
  }
  return (now_seconds() - start) / CATALOGUES;
}

static double booking(int seed) {
  sqlite3_stmt *begin = prepare("BEGIN IMMEDIATE"), *commit = prepare("COMMIT");
  sqlite3_stmt *check = prepare("SELECT " FREE_UNITS " FROM models WHERE id = ?3");
  sqlite3_stmt *head = prepare(
      "INSERT INTO bookings VALUES (?3, 'room', ?4, ?5, 'confirmed', ?1, ?2, NULL, NULL, 1, 0, '', NULL)");
  sqlite3_stmt *line = prepare("INSERT INTO holds VALUES (?3, ?4, ?5, NULL, 1, 'held', ?1, ?2)");
  double start = now_seconds();
  for (int round = 0; round < BOOKINGS; round++) {
    char id[40];
    sqlite3_int64 from = some_start();
    snprintf(id, sizeof id, "bkg_f%011d%016d", seed, round);
    run(begin);
    bind_period(head, from);
    sqlite3_bind_text(head, 3, id, -1, SQLITE_STATIC);
    sqlite3_bind_int(head, 4, seed * BOOKINGS + round);
    sqlite3_bind_text(head, 5, people[rand() % PEOPLE], -1, SQLITE_STATIC);
    run(head);
    for (int position = 0; position < 3; position++) {
      const char *model = models[rand() % MODELS];
      bind_period(check, from);
      sqlite3_bind_text(check, 3, model, -1, SQLITE_STATIC);
      REQUIRE(run(check) > 0);
      bind_period(line, from);
      sqlite3_bind_text(line, 3, id, -1, SQLITE_STATIC);
      sqlite3_bind_int(line, 4, position);
      sqlite3_bind_text(line, 5, model, -1, SQLITE_STATIC);
      run(line);
    }
    run(commit);
  }
  return (now_seconds() - start) / BOOKINGS;
}

int main(int count, char **words) {
  REQUIRE(count == 4 && sqlite3_open(words[1], &database) == SQLITE_OK);
  REQUIRE(sqlite3_exec(database,
                       "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                       "PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 4000",
                       NULL, NULL, NULL) == SQLITE_OK);
  read_ids("SELECT id FROM models", models, MODELS);
  read_ids("SELECT id FROM people", people, PEOPLE);
  srand(atoi(words[3]));
  printf("%f\n", 1000 * (strcmp(words[2], "booking") ? catalogue() : booking(atoi(words[3]))));
  return 0;
}
