/* A library that is no plugin, and that one plugin needs but cannot find. */
#include <stdint.h>

uint64_t factor(void) { return 2; }
