// `geos FILE` simplifies packed ink with times, at 2 pixels, and prints millions of points a second.
// Building the lines is not timed.
#include <geos_c.h>
#include <stdint.h>

#include "../require.h"

enum { STROKE_LIMIT = 1 << 20 };
static GEOSGeometry *lines[STROKE_LIMIT];

int main(int count, char **words) {
  FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
  REQUIRE(file && fseek(file, 4, SEEK_SET) == 0);
  initGEOS(NULL, NULL);
  size_t strokes = 0, points = 0;
  for (uint32_t head[2]; fread(head, sizeof head, 1, file) == 1; points += head[0]) {
    GEOSCoordSequence *sequence = GEOSCoordSeq_create(head[0], 2);
    for (uint32_t index = 0; index < head[0]; index++) {
      float point[3];
      REQUIRE(fread(point, sizeof point, 1, file) == 1);
      GEOSCoordSeq_setXY(sequence, index, point[0], point[1]);
    }
    REQUIRE(strokes < STROKE_LIMIT && (lines[strokes++] = GEOSGeom_createLineString(sequence)));
  }
  double start = now_seconds(), done = 0;
  for (; now_seconds() - start < 0.5; done += points) {
    for (size_t index = 0; index < strokes; index++) {
      GEOSGeometry *simple = GEOSSimplify(lines[index], 2);
      REQUIRE(simple);
      GEOSGeom_destroy(simple);
    }
  }
  printf("%f\n", done / (now_seconds() - start) / 1e6);
  return 0;
}
