// Liveness of locals, straight from the instructions of a body that has no `try`.
#ifndef CODE_LIVENESS_H
#define CODE_LIVENESS_H

#include "binary/reader.h"
#include "wasm/instructions.h"

// Of the first locals. Nothing is known of the others.
typedef uint64_t LocalSet;

enum { LOCAL_SET_SIZE = 64 };

// What liveness needs of one instruction.
typedef struct FlowStep {
    Opcode opcode;
    uint32_t index; // Of a local or label. For `br_table`, the offset of its labels.
} FlowStep;

static inline FlowStep flow_step(const Reader *reader, const Instruction *instruction) {
    return (FlowStep){instruction->opcode, instruction->opcode == OP_BR_TABLE
                                               ? (uint32_t)(instruction->bytes - reader->origin)
                                               : instruction->index};
}

// At the number of labels before the default one.
static inline Reader flow_step_labels(const Reader *reader, FlowStep table) {
    return reader_at(reader, reader->origin + table.index);
}

// Whether it is a `br`, `br_if` or `br_on_*`.
static inline bool flow_step_branches(FlowStep step) {
    return step.opcode == OP_BR || step.opcode == OP_BR_IF ||
           opcode_is(step.opcode, FAMILY_REFERENCE_BRANCH);
}

static inline bool flow_step_accesses(FlowStep step) {
    return step.opcode >= OP_LOCAL_GET && step.opcode <= OP_LOCAL_TEE &&
           step.index < LOCAL_SET_SIZE;
}

// Returns, by step, the locals that may be live after it. It takes `unreachable` to fall through.
//
// Afterwards, the index of a step that starts an arm is the place of the one that ends it.
LocalSet *find_live_locals(const Reader *reader, FlowStep *steps, uint32_t count, Arena *arena);

#endif
