// Liveness of locals, straight from the instructions of a body that has no handlers.
#ifndef PASSES_DEDUPLICATE_OUTLINING_LAST_USES_H
#define PASSES_DEDUPLICATE_OUTLINING_LAST_USES_H

#include "binary/reader.h"
#include "passes/deduplicate/outlining/tokens.h"

// What liveness needs of one instruction.
typedef struct Step {
    Opcode opcode;
    uint32_t index; // Of a local or label. For `br_table`, the offset of its labels.
} Step;

static inline Step step_make(const Reader *reader, const Instruction *instruction) {
    return (Step){instruction->opcode, instruction->opcode == OP_BR_TABLE
                                           ? (uint32_t)(instruction->bytes - reader->origin)
                                           : instruction->index};
}

// Sets `is_last_use` in the tokens of a body, where it can tell. It takes `unreachable` to fall
// through, so a local that is live after a sequence is live after each access within it that no
// write follows. Overwrites the steps.
void mark_last_uses(const Reader *reader, Step *steps, Token *tokens, uint32_t count, Arena *arena);

#endif
