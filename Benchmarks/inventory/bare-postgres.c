// The booking of bare.c on PostgreSQL: prepared statements, in two round trips, and no lock.
// `bare-postgres URL SCHEMA booking SEED` prints a booking's mean milliseconds.
#include <libpq-fe.h>

#include "../require.h"

enum { MODELS = 2000, PEOPLE = 400, BOOKINGS = 500 };
static const long long DAY = 86400000;
static PGconn *server;
static char room[1][40], models[MODELS][40], people[PEOPLE][40];

static void prepare(const char *name, const char *sql) {
  REQUIRE(PQresultStatus(PQprepare(server, name, sql, 0, NULL)) == PGRES_COMMAND_OK);
}

static void read_ids(const char *sql, char ids[][40], int count) {
  PGresult *result = PQexec(server, sql);
  REQUIRE(PQntuples(result) >= count);
  for (int index = 0; index < count; index++)
    snprintf(ids[index], 40, "%s", PQgetvalue(result, index, 0));
  PQclear(result);
}

static void send(const char *name, int count, const char *const *values) {
  REQUIRE(PQsendQueryPrepared(server, name, count, values, NULL, NULL, 0));
}

// Waits for so many statements. Each that gives a row has to give a number above 0.
static void receive(int count) {
  REQUIRE(PQpipelineSync(server));
  while (count--) {
    PGresult *result = PQgetResult(server);
    REQUIRE(PQntuples(result) ? atoi(PQgetvalue(result, 0, 0)) > 0
                              : PQresultStatus(result) == PGRES_COMMAND_OK);
    PQclear(result);
    REQUIRE(!PQgetResult(server));
  }
  PQclear(PQgetResult(server));
}

static void book(int number) {
  char id[40], numeral[20], from[24], to[24];
  const char *positions[] = {"0", "1", "2"}, *wanted[3];
  long long start = time(NULL) * 1000 + (2 + rand() % 88) * DAY;
  snprintf(id, sizeof id, "bkg_f%027d", number);
  snprintf(numeral, sizeof numeral, "%d", number);
  snprintf(from, sizeof from, "%lld", start);
  snprintf(to, sizeof to, "%lld", start + 3 * DAY);
  send("begin", 0, NULL);
  for (int line = 0; line < 3; line++) {
    wanted[line] = models[rand() % MODELS];
    send("check", 3, (const char *[]){from, to, wanted[line]});
  }
  receive(4);
  send("head", 6, (const char *[]){from, to, id, room[0], numeral, people[rand() % PEOPLE]});
  for (int line = 0; line < 3; line++)
    send("line", 5, (const char *[]){from, to, id, positions[line], wanted[line]});
  send("commit", 0, NULL);
  receive(5);
}

int main(int count, char **words) {
  REQUIRE(count == 5 && PQstatus(server = PQconnectdb(words[1])) == CONNECTION_OK);
  PQclear(PQexecParams(server, "SELECT set_config('search_path', $1, false)", 1, NULL,
                       (const char *[]){words[2]}, NULL, NULL, 0));
  read_ids("SELECT id FROM rooms", room, 1);
  read_ids("SELECT id FROM models", models, MODELS);
  read_ids("SELECT id FROM people", people, PEOPLE);
  prepare("begin", "BEGIN");
  prepare("commit", "COMMIT");
  prepare("check",
          "SELECT lendable_units - (SELECT COALESCE(SUM(quantity), 0) FROM holds WHERE model ="
          " models.id AND ends > $1 AND starts < $2 AND stage IN ('held', 'prepped', 'out'))"
          " FROM models WHERE id = $3");
  prepare("head",
          "INSERT INTO bookings VALUES ($3, $4, $5, $6, 'confirmed', $1, $2, NULL, NULL, 1, 0, '', NULL)");
  prepare("line", "INSERT INTO holds VALUES ($3, $4, $5, NULL, 1, 'held', $1, $2)");
  REQUIRE(PQenterPipelineMode(server));
  int seed = atoi(words[4]);
  srand(seed);
  double start = now_seconds();
  for (int round = 0; round < BOOKINGS; round++) book(1000000 + seed * BOOKINGS + round);
  printf("%f\n", 1000 * (now_seconds() - start) / BOOKINGS);
  return 0;
}
