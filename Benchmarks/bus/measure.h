// What the C and C++ callers share: 0.3 s of warming up, then every call's latency is kept.
// Each is run as `PROGRAM ADDRESS` to serve, or `PROGRAM ADDRESS IN_FLIGHT SECONDS` to call.
#include "../require.h"

enum { PAYLOAD_BYTES = 150, SAMPLE_LIMIT = 1 << 24 };

static double window_start, window_end;
static float samples[SAMPLE_LIMIT];
static size_t sample_count;

static void begin_measuring(const char *seconds) {
  window_start = now_seconds() + 0.3;
  window_end = window_start + atof(seconds);
}

// Notes the reply to a call that was sent at `sent`. Returns whether to send another.
static int note_reply(double sent) {
  double now = now_seconds();
  if (now >= window_start && now < window_end) {
    REQUIRE(sample_count < SAMPLE_LIMIT);
    samples[sample_count++] = now - sent;
  }
  return now < window_end;
}

static int compare_samples(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// Prints the calls a second and the median latency in microseconds.
static int report(void) {
  REQUIRE(sample_count > 0);
  qsort(samples, sample_count, sizeof *samples, compare_samples);
  printf("%f %f\n", sample_count / (window_end - window_start), samples[sample_count / 2] * 1e6);
  return 0;
}
