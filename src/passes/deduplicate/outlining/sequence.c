#include "passes/deduplicate/outlining/sequence.h"

static void note_access(Sequence *sequence, Token token) {
    const uint64_t here = (uint64_t)1 << sequence->length;
    if (sequence_knows_local(sequence, token)) {
        sequence->escaping &= ~(here >> token.distance);
    } else if (sequence_needs_argument(sequence, token)) {
        sequence->argument_count++;
    }
    if (sequence_has_written(sequence, token)) {
        sequence->written |= here;
        sequence->escaping |= token.is_last_use ? 0 : here;
    }
}

static bool apply_stack_effect(Sequence *sequence, Token token) {
    if (token.pops > sequence->height) {
        if (token.kind == TOKEN_GENERIC) {
            return false;
        }
        sequence->operand_count =
            (uint8_t)(sequence->operand_count + token.pops - sequence->height);
        sequence->height = token.pops;
    }
    sequence->height = (uint8_t)(sequence->height - token.pops + token.pushes);
    return true;
}

bool sequence_extend(Sequence *sequence, Token token) {
    const bool needs_construct = token.kind == TOKEN_JUMP || token.kind == TOKEN_CLOSE;
    if (token.kind == TOKEN_BARRIER || sequence->length == MAX_SEQUENCE_LENGTH ||
        (needs_construct && token.distance >= sequence->depth) ||
        (sequence->depth == 0 && !apply_stack_effect(sequence, token))) {
        return false;
    }
    if (token.kind == TOKEN_READ || token.kind == TOKEN_WRITE) {
        note_access(sequence, token);
    }
    sequence->depth =
        (uint8_t)(sequence->depth + (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE));
    sequence->calls |= token.kind == TOKEN_CALL;
    sequence->size += token.size;
    sequence->length++;
    return sequence->operand_count + sequence->argument_count <= MAX_SEQUENCE_PARAMETERS;
}
