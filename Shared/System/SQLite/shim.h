#include <sqlite3.h>

// Swift cannot import SQLITE_TRANSIENT, which is a cast in a macro.
static inline int gearbus_bind_text(sqlite3_stmt *statement, int index, const char *text, int count) {
  return sqlite3_bind_text(statement, index, text, count, SQLITE_TRANSIENT);
}

// A null pointer would bind NULL in place of an empty blob.
static inline int gearbus_bind_blob(sqlite3_stmt *statement, int index, const void *bytes, int count) {
  return sqlite3_bind_blob(statement, index, bytes ? bytes : "", count, SQLITE_TRANSIENT);
}
