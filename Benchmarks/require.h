// A check that ends the program, and a clock.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REQUIRE(condition)                          \
  do {                                              \
    if (!(condition)) {                             \
      fprintf(stderr, "failed: %s\n", #condition);  \
      exit(1);                                      \
    }                                               \
  } while (0)

static double now_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}
