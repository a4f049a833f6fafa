#include <gdk-pixbuf/gdk-pixbuf.h>

// Called once a picture's header has been read. A size of zero makes the loader stop there.
static inline void gearbus_check_size(GdkPixbufLoader *loader, int width, int height, long *limit) {
  if ((long)width * height <= *limit) return;
  *limit = -1;
  gdk_pixbuf_loader_set_size(loader, 0, 0);
}

// Refuses a picture of more than `*limit` pixels before it is unpacked, and then sets that to -1.
static inline void gearbus_limit_pixels(GdkPixbufLoader *loader, long *limit) {
  g_signal_connect(loader, "size-prepared", G_CALLBACK(gearbus_check_size), limit);
}
