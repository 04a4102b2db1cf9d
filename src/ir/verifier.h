// What verify.c and verify_cfg.c share.
#ifndef IR_VERIFIER_H
#define IR_VERIFIER_H

#include "ir/graph.h"

typedef struct Verifier {
    const Graph *graph;
    const char *culprit;
    BlockId block;
    bool *is_defined;     // By value: whether the walk has passed it.
    uint32_t *use_counts; // By value.
} Verifier;

// Unless it `holds`, fails with a complaint about a value in the current block.
void verifier_require(const Verifier *verifier, bool holds, ValueId value, const char *complaint);

void verify_cfg(Verifier *verifier);

#endif
