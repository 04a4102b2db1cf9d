// Says in words how the two sides differ in a world.
#ifndef CHECK_DIFFERENCE_H
#define CHECK_DIFFERENCE_H

#include "check/trial.h"

// The sides agree on the events before number `event`. This runs both again, with enough `fuel`.
void difference_describe(Trial trials[BOTH_SIDES], const World *world, uint64_t fuel,
                         uint32_t event, Buffer *text);

#endif
