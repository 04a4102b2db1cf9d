// Keeps a value on the stack when all that reads its local is one copy on an edge. Stackifying
// could not, since it was not yet known which copies there would be.
//
//     set t; get c; br_if l; get t; set p  =>  get c; br_if l; set p
//
// The steps between must leave the stack as they found it, and make no call, across which the value
// would take a slot in the frame.
#include "backend/lowering.h"
#include "support/bits.h"

// A write whose value could still lie on the stack.
typedef struct Candidate {
    uint32_t step;
    int32_t height; // After it.
} Candidate;

typedef struct Arm {
    uint32_t first_candidate;
    int32_t height; // Outside.
} Arm;

typedef struct Holder {
    Lowering *lowering;
    Arena *arena;
    VECTOR(Candidate) candidates;
    VECTOR(Arm) arms;
    int32_t height; // Only differences mean anything.
    uint32_t last_call;
    uint32_t *places; // By web: in `candidates`, if it is there.
} Holder;

static void forget_arm(Holder *holder) {
    holder->candidates.count = VECTOR_LAST(holder->arms).first_candidate;
}

static void move_stack(Holder *holder, uint32_t taken, uint32_t given) {
    holder->height -= (int32_t)taken;
    while (holder->candidates.count > VECTOR_LAST(holder->arms).first_candidate &&
           VECTOR_LAST(holder->candidates).height > holder->height) {
        holder->candidates.count--;
    }
    holder->height += (int32_t)given;
}

// Takes and gives back what the label carries.
static void touch_results(Holder *holder, ConstructId label, bool takes) {
    const Construct *const construct = lowering_construct(holder->lowering, label);
    if (label == FUNCTION_CONSTRUCT || (construct->type & BLOCK_SIGNATURE) != 0) {
        forget_arm(holder);
    } else if (construct->type != TYPE_NONE) {
        move_stack(holder, takes, 1);
    }
}

static void follow(Holder *holder, Step step, uint32_t index) {
    switch (step.kind) {
    case STEP_NODE: {
        const Node *const node = graph_node(holder->lowering->graph, step.subject);
        holder->last_call = (node_traits(node) & CALLS) == CALLS ? index : holder->last_call;
        move_stack(holder, node->operand_count, node->type != TYPE_NONE);
        if (node->type == TYPE_TUPLE) {
            forget_arm(holder);
        }
        break;
    }
    case STEP_GET:
    case STEP_SET:
    case STEP_TEE:
        move_stack(holder, step.kind != STEP_GET, step.kind != STEP_SET);
        break;
    case STEP_OPEN:
        move_stack(holder, lowering_construct(holder->lowering, step.subject)->opcode == OP_IF, 0);
        VECTOR_PUSH(holder->arena, holder->arms, (Arm){holder->candidates.count, holder->height});
        break;
    case STEP_END:
        forget_arm(holder);
        holder->height = VECTOR_POP(holder->arms).height;
        touch_results(holder, step.subject, false);
        break;
    case STEP_BR_IF:
        move_stack(holder, 1, 0);
        touch_results(holder, step.subject, true);
        break;
    default:
        if (step.kind == STEP_OPCODE && step.subject == OP_DROP) {
            move_stack(holder, 1, 0);
        } else {
            forget_arm(holder);
        }
        break;
    }
}

// Returns the write that this read could take from the stack, or NO_INDEX.
static uint32_t claim(Holder *holder, RegisterId web) {
    const uint32_t place = holder->places[web];
    if (place < VECTOR_LAST(holder->arms).first_candidate || place >= holder->candidates.count) {
        return NO_INDEX;
    }
    const Candidate write = holder->candidates.items[place];
    if (holder->lowering->steps.items[write.step].subject != web ||
        write.height != holder->height || write.step < holder->last_call) {
        return NO_INDEX;
    }
    holder->candidates.count = place;
    return write.step;
}

// The step after the last copy that is the only read of its source, or zero.
static uint32_t end_of_last_copy(const Lowering *lowering, const uint32_t *reads) {
    const Step *const steps = lowering->steps.items;
    for (uint32_t i = lowering->steps.count; i-- > 1;) {
        const bool is_copy = (steps[i - 1].kind == STEP_GET) & (steps[i].kind == STEP_SET);
        if (is_copy & (reads[subject_if(steps[i - 1], is_copy)] == 1)) {
            return i + 1;
        }
    }
    return 0;
}

void lowering_hold_copied_values(Lowering *lowering, const uint32_t *reads) {
    const uint32_t end = end_of_last_copy(lowering, reads);
    if (lowering->graph->trace.is_watched != NULL || end == 0) {
        return;
    }
    Arena *const arena = lowering->graph->temporary;
    Step *const steps = lowering->steps.items;
    const BitSet gone = bit_set_make(arena, lowering->steps.count);
    Holder holder = {lowering, arena, .places = ARENA_ONES(arena, uint32_t, lowering->vreg_count)};
    VECTOR_PUSH(arena, holder.arms, (Arm){0, 0});
    for (uint32_t i = 0; i < end; i++) {
        const Step step = steps[i];
        const bool is_access = step.kind >= STEP_GET;
        const bool is_read_once = is_access & (reads[subject_if(step, is_access)] == 1);
        if (holder.candidates.count == 0 && step.kind >= STEP_NODE && !is_read_once) {
            continue;
        }
        const uint32_t write =
            is_read_once && step.kind == STEP_GET ? claim(&holder, step.subject) : NO_INDEX;
        if (write != NO_INDEX) {
            bit_set_add(gone, write);
            bit_set_add(gone, i);
        }
        follow(&holder, step, i);
        if (is_read_once) {
            holder.places[step.subject] =
                step.kind == STEP_SET ? holder.candidates.count : NO_INDEX;
        }
        if (is_read_once && step.kind == STEP_SET) {
            VECTOR_PUSH(arena, holder.candidates, (Candidate){i, holder.height});
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        steps[count] = steps[i];
        count += !bit_set_has(gone, i);
    }
    lowering->steps.count = count;
}
