#include <zbar.h>

/// The format of a picture that has one byte of brightness for each pixel.
static inline unsigned long gearbus_zbar_grey(void) { return zbar_fourcc('Y', '8', '0', '0'); }
