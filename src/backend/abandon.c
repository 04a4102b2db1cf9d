// Leaves an unused value on the stack, if its arm ends by trapping, throwing or returning.
//
//     call f; drop; call g; unreachable  =>  call f; call g; unreachable
//
// One walk from the end counts how many values the rest of the arm takes from below each step.
#include "backend/lowering.h"
#include "support/bits.h"

// Each takes a slot of the frame across a call.
enum { MOST_ABANDONED = 4 };

typedef struct Rest {
    uint32_t room;  // How many more values it may leave behind.
    uint32_t taken; // From the stack as it is here.
} Rest;

static bool is_drop(Step step) {
    return step.kind == STEP_OPCODE && step.subject == OP_DROP;
}

static void pass_over(Rest *rest, uint32_t taken, uint32_t given) {
    rest->taken = max_u32(rest->taken, given) - given + taken;
}

// How many values the construct gives, or a branch to it takes. With several there is no more room.
static uint32_t count_results(const Lowering *lowering, Rest *rest, ConstructId id) {
    if (id == FUNCTION_CONSTRUCT) {
        return lowering->placements[EXIT_BLOCK].stacked_count;
    }
    const BlockType type = lowering_construct(lowering, id)->type;
    rest->room = (type & BLOCK_SIGNATURE) != 0 ? 0 : rest->room;
    return type != TYPE_NONE;
}

// For a step that neither starts nor ends an arm. Returns whether it is still needed.
static bool follow(const Lowering *lowering, Rest *rest, Step step) {
    if (step.kind >= STEP_GET) {
        pass_over(rest, step.kind != STEP_GET, step.kind != STEP_SET);
    } else if (step.kind == STEP_NODE) {
        const Node *const node = graph_node(lowering->graph, step.subject);
        if ((node_traits(node) & ENDS_FLOW) != 0) {
            *rest = (Rest){MOST_ABANDONED, 0};
        }
        pass_over(rest, node->operand_count, node->type != TYPE_NONE);
        rest->room = node->type == TYPE_TUPLE ? 0 : rest->room;
    } else if (step.kind == STEP_BR) {
        rest->room = step.subject == FUNCTION_CONSTRUCT ? MOST_ABANDONED : 0;
        rest->taken = count_results(lowering, rest, step.subject);
    } else if (step.kind == STEP_BR_IF) {
        const uint32_t carried = count_results(lowering, rest, step.subject);
        pass_over(rest, carried + 1, carried);
    } else if (!is_drop(step)) {
        rest->room = 0;
    } else if (rest->room != 0 && rest->taken == 0) {
        rest->room--;
        return false;
    } else {
        rest->taken++;
    }
    return true;
}

static bool has_drop(StepVector steps) {
    for (uint32_t i = 0; i < steps.count; i++) {
        if (is_drop(steps.items[i])) {
            return true;
        }
    }
    return false;
}

void lowering_abandon_dropped_values(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    if (graph_spares_locals(graph) || graph->trace.is_watched != NULL ||
        !has_drop(lowering->steps)) {
        return;
    }
    Step *const steps = lowering->steps.items;
    Rest *const outer =
        ARENA_ZEROS(lowering->arena, Rest, lowering->constructs.count); // By construct.
    Rest rest = {0, 0};
    uint32_t first = lowering->steps.count;
    for (uint32_t i = lowering->steps.count; i-- > 0;) {
        const Step step = steps[i];
        if (step.kind == STEP_END) {
            pass_over(&rest, 0, count_results(lowering, &rest, step.subject));
            outer[step.subject] = rest;
            rest.room = 0;
        } else if (step.kind == STEP_OPEN) {
            rest = outer[step.subject];
            rest.taken += lowering_construct(lowering, step.subject)->opcode == OP_IF;
        } else if (!follow(lowering, &rest, step)) {
            continue;
        }
        steps[--first] = step;
    }
    lowering->steps = (StepVector){steps + first, lowering->steps.count - first, 0};
}
