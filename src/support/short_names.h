// The names that JavaScript can write after a dot, shortest first.
#ifndef SUPPORT_SHORT_NAMES_H
#define SUPPORT_SHORT_NAMES_H

#include "support/bytes.h"

// The counter starts at 0.
Bytes short_name_next(uint64_t *counter, Arena *arena);

#endif
