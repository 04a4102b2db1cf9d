// A set of live locals is one word; the later locals count as always live.
//
// The first backward walk ignores jumps to loops, and so finds what each loop reads on its own. The
// second takes a jump to a loop to need that, and all that the loops around it read.
#include "passes/deduplicate/outlining/last_uses.h"

#include "support/bits.h"

typedef uint64_t LocalSet;

typedef struct Label {
    LocalSet at_target;
    LocalSet otherwise; // Live where an `if` goes when its condition is false.
    LocalSet in_loops;  // Live at the start of any loop that is or holds this construct.
} Label;

typedef struct Walk {
    const Reader *reader;
    Label *innermost; // The top of a stack, whose first entry lies outside the function.
    LocalSet *loops;  // What each reads.
} Walk;

typedef struct Census {
    uint32_t loop_count;
    uint32_t depth; // The most labels at any place.
} Census;

// Numbers the loops. Each `loop` and its `end` get that number as their index, other ends NO_INDEX.
static Census number_loops(Step *steps, uint32_t count, Arena *arena) {
    IndexVector open = {0};
    VECTOR_PUSH(arena, open, NO_INDEX);
    Census census = {.depth = 1};
    for (Step *step = steps; step != steps + count; step++) {
        if (opcode_opens_construct(step->opcode)) {
            step->index = step->opcode == OP_LOOP ? census.loop_count++ : NO_INDEX;
            VECTOR_PUSH(arena, open, step->index);
            census.depth = max_u32(census.depth, open.count);
        } else if (step->opcode == OP_END) {
            step->index = VECTOR_POP(open);
        }
    }
    return census;
}

static LocalSet live_at_label(const Walk *walk, uint32_t label) {
    return (walk->innermost - label)->at_target;
}

static LocalSet live_at_table(const Walk *walk, uint32_t offset) {
    Reader reader = reader_at(walk->reader, walk->reader->origin + offset);
    LocalSet live = 0;
    for (uint32_t left = read_u32(&reader) + 1; left > 0; left--) {
        live |= live_at_label(walk, read_u32(&reader));
    }
    return live;
}

static void enter_from_end(Walk *walk, uint32_t loop, LocalSet live) {
    Label label = {live, live, walk->innermost->in_loops};
    if (loop != NO_INDEX) {
        label.in_loops |= walk->loops[loop];
        label.at_target = label.in_loops;
    }
    *++walk->innermost = label;
}

static LocalSet live_before_control(Walk *walk, Step step, LocalSet live) {
    switch (step.opcode) {
    case OP_END:
        enter_from_end(walk, step.index, live);
        return live;
    case OP_ELSE:
        walk->innermost->otherwise = live;
        return live_at_label(walk, 0);
    case OP_IF:
        return live | (walk->innermost--)->otherwise;
    case OP_LOOP:
        walk->loops[step.index] = live;
        // fall through
    case OP_BLOCK:
        walk->innermost--;
        return live;
    case OP_BR:
        return live_at_label(walk, step.index);
    case OP_BR_TABLE:
        return live_at_table(walk, step.index);
    case OP_BR_IF:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        return live | live_at_label(walk, step.index);
    case OP_RESUME: // Its labels are not followed.
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        return ~(LocalSet)0;
    case OP_RETURN:
        return 0;
    default:
        return live;
    }
}

static void walk_backward(Walk walk, const Step *steps, Token *tokens, uint32_t count) {
    LocalSet live = 0;
    for (uint32_t i = count; i-- > 0;) {
        const Step step = steps[i];
        if (step.opcode != OP_LOCAL_GET && step.opcode != OP_LOCAL_SET &&
            step.opcode != OP_LOCAL_TEE) {
            live = live_before_control(&walk, step, live);
        } else if (step.index < 64) {
            const LocalSet local = (LocalSet)1 << step.index;
            tokens[i].is_last_use = (live & local) == 0;
            live = step.opcode == OP_LOCAL_GET ? live | local : live & ~local;
        }
    }
}

void mark_last_uses(const Reader *reader, Step *steps, Token *tokens, uint32_t count,
                    Arena *arena) {
    const Census census = number_loops(steps, count, arena);
    const Walk walk = {reader, ARENA_ZEROS(arena, Label, census.depth + 1),
                       ARENA_ZEROS(arena, LocalSet, census.loop_count)};
    walk_backward(walk, steps, tokens, count);
    if (census.loop_count != 0) {
        walk_backward(walk, steps, tokens, count);
    }
}
