// Decimal numbers, as command lines give them. A failure calls the number by `name`.
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include "support/failure.h"

uint64_t number_parse(Failure *failure, const char *name, const char *text, uint64_t minimum,
                      uint64_t maximum);

// An upper limit on a count or a size. A negative one is no limit, and gives UINT32_MAX, as does
// any that is larger.
uint32_t number_parse_limit(Failure *failure, const char *name, const char *text);

#endif
