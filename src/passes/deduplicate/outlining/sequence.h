// What a sequence of tokens would need as a function of its own, worked out token by token.
//
// Its parameters are the *operands* that it takes from the stack, then the *arguments*: the locals
// whose old values it may read. A local that it has written, and that later code may read,
// *escapes*. Its one result is either a value that it leaves on the stack or such a local.
#ifndef PASSES_DEDUPLICATE_OUTLINING_SEQUENCE_H
#define PASSES_DEDUPLICATE_OUTLINING_SEQUENCE_H

#include "passes/deduplicate/outlining/tokens.h"
#include "support/bits.h"

enum { MAX_SEQUENCE_PARAMETERS = 8 };

// Zeros are the empty sequence.
typedef struct Sequence {
    uint64_t written;  // The accesses to locals that have been written by then.
    uint64_t escaping; // The last access to each local that escapes.
    uint16_t size;     // In bytes.
    uint8_t length;
    uint8_t depth;  // Of the constructs that are open.
    uint8_t height; // Of the stack outside them.
    uint8_t operand_count;
    uint8_t argument_count;
    bool calls;
} Sequence;

// Whether the next token names a local that the sequence has named before.
static inline bool sequence_knows_local(const Sequence *sequence, Token token) {
    return token.distance != 0 && token.distance <= sequence->length;
}

// Whether the next token, which names a new local, makes that an argument.
static inline bool sequence_needs_argument(const Sequence *sequence, Token token) {
    return token.kind == TOKEN_READ || sequence->depth != 0;
}

static inline bool sequence_has_written(const Sequence *sequence, Token token) {
    return token.kind == TOKEN_WRITE ||
           (sequence_knows_local(sequence, token) &&
            (sequence->written >> (sequence->length - token.distance) & 1) != 0);
}

// Equal for the tokens that continue a sequence in the same way.
static inline uint32_t sequence_next_key(const Sequence *sequence, Token token) {
    if (token.kind != TOKEN_READ && token.kind != TOKEN_WRITE) {
        return token.key;
    }
    return token.key + (sequence_knows_local(sequence, token) ? 2U * token.distance : 0) +
           (token.is_last_use && sequence_has_written(sequence, token));
}

// Returns false if no sequence that starts like this can be outlined.
bool sequence_extend(Sequence *sequence, Token token);

static inline bool sequence_is_whole(const Sequence *sequence) {
    return sequence->depth == 0 && sequence->height + count_ones(sequence->escaping) <= 1;
}

#endif
