// What the optimizer's code did during one trial, if the compiler has instrumented it.
#ifndef MUTATE_COVERAGE_H
#define MUTATE_COVERAGE_H

#include "mutate/random.h"

// The switch in tests/net sets this when the guard that it has removed would have mattered.
extern bool coverage_has_met_guard;

void coverage_start(void);

// Returns whether some edge ran for the first time, or was repeated for the first time.
bool coverage_finish(void);

// The case that was just tried has this id, and stands for a share of its edges from now on: the
// cheaper it is, the larger.
void coverage_enlist(Random *random, uint32_t id);

// A case that stands for an edge which has had little time.
uint32_t coverage_draw(Random *random);

// 0 without instrumentation.
uint32_t coverage_edge_count(void);

#endif
