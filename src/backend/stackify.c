// Makes values meet their uses on the operand stack.
//
// The steps are rewritten from the last to the first. On reaching a step, its operands are wanted,
// right to left, and the first use of each value tries to *claim* it in one of two ways:
//
//   moving   its node comes down to just before the use, if it may swap with all in between;
//   waiting  it stays where it is, and lies on the stack while the steps in between run. Those may
//            be whole constructs, and the value may be a construct's result.
//
// Every other use reads a local. A `block` has no fixed start, so it opens just early enough to
// contain the operands of its first branch, and anything that waits for a use inside it.
#include "backend/lowering.h"
#include "ir/comparisons.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "support/bits.h"
#include "wasm/signature.h"

enum { FARTHEST_MOVE = 48 };

typedef enum GoalKind {
    GOAL_OPERAND, // Put the subject on the stack.
    GOAL_WAIT,    // Go on until the step `subject` is done.
    GOAL_BLOCK,   // Open the subject, once its place is passed.
    GOAL_ARM,     // Nothing waits into an arm of any other construct.
} GoalKind;

typedef struct Goal {
    uint8_t kind;
    bool is_first_in_arm; // No goal below it, in this arm, will emit anything.
    uint32_t subject;
    uint32_t barrier; // Goals above it may wait only for steps after this one.
    uint32_t height;  // How many values it and those below it have on the stack by now.
} Goal;

typedef struct ValueState {
    uint32_t step;      // That defines it.
    uint32_t uses_left; // As an operand, in the steps not yet rewritten.
    bool is_claimed;
    bool is_argument; // Of a parameter that is in a local.
} ValueState;

typedef struct Stackifier {
    Lowering *lowering;
    const Graph *graph;
    Step *steps;
    uint32_t cursor;       // The steps from here on are done.
    uint32_t *arms;        // By step: the step that starts its arm.
    bool *is_entered;      // By the step that starts an arm: whether the cursor has passed its end.
    bool *is_moved;        // By step.
    uint32_t *last_calls;  // By step: the last call up to it, or 0.
    uint32_t waiting_room; // How many values may be on the stack across a call.
    ValueId **results;     // By step: the projections of a tuple, or NO_VALUE.
    ValueState *values;    // By value.
    VECTOR(Goal) goals;
    StepVector output; // Backwards.
} Stackifier;

typedef struct Operands {
    const ValueId *items;
    uint32_t count;
} Operands;

static Operands operands_of(const Node *node) {
    return (Operands){node->operands, node->operand_count};
}

// What an edge carries on the stack, if the step takes one with arguments.
static Operands stacked_arguments(const Lowering *lowering, Step step) {
    if (step.kind != STEP_JUMP && step.kind != STEP_BRANCH) {
        return (Operands){NULL, 0};
    }
    const Edge *const edge = step_edge(lowering, step);
    const Placement *const target = &lowering->placements[edge->to];
    return edge->arguments == NULL
               ? (Operands){NULL, 0}
               : (Operands){edge->arguments + target->first_stacked, target->stacked_count};
}

// What the step's own instruction takes, above those.
static Operands step_operands(const Lowering *lowering, Step step) {
    switch (step.kind) {
    case STEP_NODE:
        return operands_of(graph_node(lowering->graph, step.subject));
    case STEP_BRANCH:
        return operands_of(graph_terminator(lowering->graph, step.subject));
    case STEP_OPEN: {
        const Construct *const construct = lowering_construct(lowering, step.subject);
        return construct->opcode == OP_IF
                   ? operands_of(graph_terminator(lowering->graph, construct->block))
                   : (Operands){NULL, 0};
    }
    default:
        return (Operands){NULL, 0};
    }
}

// The survey, forwards

static void count_uses(const Stackifier *stackifier, Operands operands) {
    for (uint32_t i = 0; i < operands.count; i++) {
        stackifier->values[operands.items[i]].uses_left++;
    }
}

static uint32_t result_count(const Graph *graph, const Node *tuple) {
    const Instruction instruction = node_instruction(tuple);
    Signature signature;
    instruction_signature(graph->module, &instruction, TYPE_NONE, &signature);
    return signature.results.count;
}

static void survey_node(const Stackifier *stackifier, uint32_t index) {
    const Graph *const graph = stackifier->graph;
    const ValueId value = stackifier->steps[index].subject;
    const Node *const node = graph_node(graph, value);
    stackifier->values[value].step = index;
    if (node->type == TYPE_TUPLE) {
        stackifier->results[index] =
            ARENA_ONES(graph->temporary, ValueId, result_count(graph, node));
    } else if (node->opcode == OP_PROJECTION) {
        const uint32_t tuple_step = stackifier->values[node->operands[0]].step;
        stackifier->results[tuple_step][node->index] = value;
        stackifier->values[value].step = tuple_step;
        stackifier->is_moved[index] = true;
    }
    count_uses(stackifier, operands_of(node));
}

static void survey_start(const Stackifier *stackifier, uint32_t index) {
    const BlockId id = stackifier->steps[index].subject;
    const Block *const block = graph_block(stackifier->graph, id);
    for (uint32_t p = 0; p < block->parameters.count; p++) {
        stackifier->values[block->parameters.items[p]].step = index;
        if (!parameter_is_stacked(&stackifier->lowering->placements[id], p)) {
            for (uint32_t e = 0; e < block->incoming_count; e++) {
                stackifier->values[block->incoming[e]->arguments[p]].is_argument = true;
            }
        }
    }
}

// A loop's parameters change inside it, so they cannot be read before it for a use after it.
static void survey_open(const Stackifier *stackifier, uint32_t index) {
    Construct *const construct =
        lowering_construct(stackifier->lowering, stackifier->steps[index].subject);
    construct->open_step = index;
    if (construct->opcode == OP_LOOP) {
        const ValueVector parameters = graph_block(stackifier->graph, construct->block)->parameters;
        for (uint32_t i = 0; i < parameters.count; i++) {
            stackifier->values[parameters.items[i]].step = index;
        }
    }
}

static void survey(const Stackifier *stackifier) {
    const Lowering *const lowering = stackifier->lowering;
    uint32_t arm = 0;
    uint32_t last_call = 0;
    for (uint32_t i = 0; i < stackifier->cursor; i++) {
        const Step step = stackifier->steps[i];
        stackifier->arms[i] = arm;
        stackifier->last_calls[i] = last_call;
        if (step.kind == STEP_NODE) {
            survey_node(stackifier, i);
            if (opcode_calls(graph_node(lowering->graph, step.subject)->opcode)) {
                stackifier->last_calls[i] = last_call = i;
            }
            continue;
        }
        count_uses(stackifier, stacked_arguments(lowering, step));
        count_uses(stackifier, step_operands(lowering, step));
        if (step.kind == STEP_START) {
            survey_start(stackifier, i);
        } else if (step.kind == STEP_OPEN) {
            survey_open(stackifier, i);
            arm = i;
        } else if (step.kind == STEP_ELSE || step.kind == STEP_CATCH) {
            arm = i;
        } else if (step.kind == STEP_END) {
            arm = stackifier->arms[lowering_construct(lowering, step.subject)->open_step];
        }
    }
}

// The rewrite, backwards

static inline void output_step(Stackifier *stackifier, Step step) {
    VECTOR_PUSH(stackifier->lowering->arena, stackifier->output, step);
}

static inline void output(Stackifier *stackifier, StepKind kind, uint32_t subject) {
    output_step(stackifier, (Step){.kind = (uint8_t)kind, .subject = subject});
}

static inline void push_goal(Stackifier *stackifier, GoalKind kind, uint32_t subject,
                             uint32_t barrier) {
    const Goal below = VECTOR_LAST(stackifier->goals);
    const bool is_first = kind == GOAL_ARM || (kind == GOAL_WAIT && below.is_first_in_arm);
    VECTOR_PUSH(stackifier->graph->temporary, stackifier->goals,
                (Goal){(uint8_t)kind, is_first, subject, max_u32(barrier, below.barrier),
                       below.height + (kind == GOAL_OPERAND || kind == GOAL_WAIT)});
}

// Makes each operand a goal. They are pushed from left to right, so none may wait for a step that
// comes before the definition of one to its left.
static void want(Stackifier *stackifier, Operands operands) {
    for (uint32_t i = 0; i < operands.count; i++) {
        const ValueId value = operands.items[i];
        push_goal(stackifier, GOAL_OPERAND, value, stackifier->values[value].step);
    }
}

// Says what becomes of a value that a step leaves on the stack.
static void dispose(Stackifier *stackifier, ValueId value) {
    const uint32_t uses = value == NO_VALUE ? 0 : graph_use_count(stackifier->graph, value);
    if (uses == 0) {
        output(stackifier, STEP_OPCODE, OP_DROP);
    } else if (!stackifier->values[value].is_claimed) {
        output(stackifier, STEP_SET, value);
    } else if (uses > 1) {
        output(stackifier, STEP_TEE, value);
    }
}

// Puts two operands in the order of their definitions, where the operator allows.
static void order_operands(const Stackifier *stackifier, Node *node) {
    const ValueState left = stackifier->values[node->operands[0]];
    const ValueState right = stackifier->values[node->operands[1]];
    if (left.step > right.step && right.uses_left == 1 && right.step != 0 &&
        opcode_mirrored(node->opcode) != OP_NOP) {
        node_mirror(node);
    }
}

static bool is_watched_write(const Graph *graph, ValueId value) {
    return graph->trace.is_watched != NULL && graph_node(graph, value)->opcode == OP_LOCAL_SET &&
           trace_watches(&graph->trace, graph_node(graph, value)->index);
}

static void place_node(Stackifier *stackifier, ValueId value) {
    Lowering *const lowering = stackifier->lowering;
    Node *const node = graph_node(stackifier->graph, value);
    if (opcode_calls(node->opcode)) {
        // A value that is placed where it is awaited is not yet among those that wait.
        const Goal top = VECTOR_LAST(stackifier->goals);
        const bool is_awaited =
            top.kind == GOAL_WAIT && top.subject == stackifier->values[value].step;
        lowering->most_waiting = max_u32(lowering->most_waiting, top.height - is_awaited);
    }
    if (node->type == TYPE_TUPLE) {
        const ValueId *const results = stackifier->results[stackifier->values[value].step];
        for (uint32_t i = 0, count = result_count(stackifier->graph, node); i < count; i++) {
            dispose(stackifier, results[i]);
        }
    } else if (node->type != TYPE_NONE) {
        dispose(stackifier, value);
    }
    if (is_watched_write(stackifier->graph, value)) {
        VECTOR_PUSH(lowering->arena, stackifier->lowering->write_origins,
                    graph_origin(stackifier->graph, value));
    }
    if (node->opcode == OP_LOCAL_GET || node->opcode == OP_LOCAL_SET) {
        const StepKind write = stackifier->values[value].is_claimed ? STEP_TEE : STEP_SET;
        output(stackifier, node->opcode == OP_LOCAL_GET ? STEP_GET : write,
               vreg_of_variable(lowering, node->index));
    } else {
        output(stackifier, STEP_NODE, value);
    }
    if (node->operand_count == 2) {
        order_operands(stackifier, node);
    }
    want(stackifier, operands_of(node));
}

static void skip_moved_steps(Stackifier *stackifier) {
    while (stackifier->cursor != 0 && stackifier->is_moved[stackifier->cursor - 1]) {
        stackifier->cursor--;
    }
}

typedef enum Mobility {
    MOBILITY_NONE,
    // It would cross the definition of a block argument. If it uses the parameter that this
    // argument replaces, the two could then no longer share a local.
    MOBILITY_RISKY,
    MOBILITY_FREE,
} Mobility;

static Mobility mobility(const Stackifier *stackifier, const Node *node, uint32_t from) {
    if (node->opcode == OP_PARAMETER || node->opcode == OP_PROJECTION ||
        stackifier->cursor - from > FARTHEST_MOVE) {
        return MOBILITY_NONE;
    }
    const bool has_effects = (node_traits(node) & EFFECTS) != 0;
    Mobility result = MOBILITY_FREE;
    for (uint32_t i = stackifier->cursor - 1; i > from; i--) {
        const Step step = stackifier->steps[i];
        if (stackifier->is_moved[i]) {
            continue;
        }
        if (step.kind != STEP_NODE || is_watched_write(stackifier->graph, step.subject) ||
            (has_effects && !nodes_may_swap(stackifier->graph, node,
                                            graph_node(stackifier->graph, step.subject)))) {
            return MOBILITY_NONE;
        }
        if (stackifier->values[step.subject].is_argument && node->operand_count != 0) {
            result = MOBILITY_RISKY;
        }
    }
    return result;
}

// The step before which the operands to the left of a waiting value go, or 0 if it cannot wait.
static uint32_t start_of_wait(const Stackifier *stackifier, const Node *node, uint32_t step) {
    const Lowering *const lowering = stackifier->lowering;
    if (node->opcode == OP_PROJECTION) {
        return node->index == 0 ? step : 0;
    }
    if (node->opcode != OP_PARAMETER) {
        return step;
    }
    const Placement *const placement = &lowering->placements[node->block];
    if (placement->stacked_count == 0 || placement->first_stacked != node->index) {
        return 0;
    }
    // A `catch` pushes its payload itself, so nothing can go below it. Otherwise the value comes
    // out of the construct that has just ended, or from the branch just before.
    const Step before = stackifier->steps[step - 1];
    if (before.kind == STEP_CATCH) {
        return VECTOR_LAST(stackifier->goals).is_first_in_arm ? step : 0;
    }
    return before.kind == STEP_END ? lowering_construct(lowering, before.subject)->open_step
                                   : step - 1;
}

static bool can_wait(const Stackifier *stackifier, uint32_t start) {
    return start > VECTOR_LAST(stackifier->goals).barrier &&
           stackifier->is_entered[stackifier->arms[start]];
}

// A value that waits across a call takes a slot of the frame, as do those below it.
static bool has_room_to_wait(const Stackifier *stackifier, uint32_t start) {
    return VECTOR_LAST(stackifier->goals).height < stackifier->waiting_room ||
           stackifier->last_calls[stackifier->cursor - 1] <= start;
}

// A read of a variable just after its write becomes a `tee`, if the write joins the same
// expression.
static void join_write(Stackifier *stackifier, const Node *read) {
    skip_moved_steps(stackifier);
    const uint32_t index = stackifier->cursor - 1;
    if (stackifier->steps[index].kind == STEP_NODE && can_wait(stackifier, index)) {
        const Node *const node = graph_node(stackifier->graph, stackifier->steps[index].subject);
        if (node->opcode == OP_LOCAL_SET && node->index == read->index) {
            push_goal(stackifier, GOAL_WAIT, index, index);
        }
    }
}

// The first read of a watched local can be its last write's `tee`, waiting on the stack.
static bool wait_for_write(Stackifier *stackifier, const Node *read, uint32_t from) {
    const Graph *const graph = stackifier->graph;
    if (read->opcode != OP_LOCAL_GET || !trace_watches(&graph->trace, read->index)) {
        return false;
    }
    for (uint32_t i = from; i-- > 0 && from - i <= FARTHEST_MOVE;) {
        const Step step = stackifier->steps[i];
        if (step.kind != STEP_NODE || stackifier->is_moved[i]) {
            continue;
        }
        const Node *const node = graph_node(graph, step.subject);
        if (instruction_names(node->opcode, SPACE_LOCAL) && node->index == read->index) {
            if (node->opcode != OP_LOCAL_SET || !can_wait(stackifier, i)) {
                return false;
            }
            stackifier->values[step.subject].is_claimed = true;
            push_goal(stackifier, GOAL_WAIT, i, i);
            return true;
        }
    }
    return false;
}

static void supply(Stackifier *stackifier, ValueId value) {
    const Node *const node = graph_node(stackifier->graph, value);
    ValueState *const state = &stackifier->values[value];
    if (node_is_constant(node)) {
        output(stackifier, STEP_NODE, value);
        return;
    }
    // A call that claimed its place would run above the operands to its left.
    if (--state->uses_left != 0 ||
        (VECTOR_LAST(stackifier->goals).height > stackifier->waiting_room &&
         opcode_calls(node->opcode))) {
        output(stackifier, STEP_GET, value);
        return;
    }
    skip_moved_steps(stackifier);
    const uint32_t start = start_of_wait(stackifier, node, state->step);
    const bool may_wait = can_wait(stackifier, start) && has_room_to_wait(stackifier, start);
    if (mobility(stackifier, node, state->step) >= (may_wait ? MOBILITY_FREE : MOBILITY_RISKY)) {
        state->is_claimed = stackifier->is_moved[state->step] = true;
        if (graph_use_count(stackifier->graph, value) == 1 &&
            wait_for_write(stackifier, node, state->step)) {
            return;
        }
        place_node(stackifier, value);
        if (node->opcode == OP_LOCAL_GET) {
            join_write(stackifier, node);
        }
    } else if (may_wait) {
        state->is_claimed = true;
        push_goal(stackifier, GOAL_WAIT, start, state->step);
    } else {
        output(stackifier, STEP_GET, value);
    }
}

static void enter_arm(Stackifier *stackifier, uint32_t end, GoalKind kind, ConstructId construct) {
    const uint32_t start = stackifier->arms[end];
    stackifier->is_entered[start] = true;
    push_goal(stackifier, kind, construct, kind == GOAL_ARM ? start : 0);
}

static bool opens_freely(const Lowering *lowering, ConstructId construct) {
    const Opcode opcode = lowering_construct(lowering, construct)->opcode;
    return opcode == OP_BLOCK || opcode == OP_BR_TABLE;
}

static void rewrite_marker(Stackifier *stackifier, uint32_t index) {
    const Lowering *const lowering = stackifier->lowering;
    const Step step = stackifier->steps[index];
    const Operands arguments = stacked_arguments(lowering, step);
    switch (step.kind) {
    case STEP_START: {
        const Placement *const placement = &lowering->placements[step.subject];
        const ValueVector parameters = graph_block(stackifier->graph, step.subject)->parameters;
        for (uint32_t i = 0; i < placement->stacked_count; i++) {
            dispose(stackifier, parameters.items[placement->first_stacked + i]);
        }
        break;
    }
    case STEP_BRANCH:
        if (arguments.count != 0) {
            output(stackifier, STEP_OPCODE, OP_DROP);
        }
        break;
    case STEP_END:
        enter_arm(stackifier, index, opens_freely(lowering, step.subject) ? GOAL_BLOCK : GOAL_ARM,
                  step.subject);
        break;
    case STEP_ELSE:
    case STEP_CATCH:
        stackifier->goals.count--;
        enter_arm(stackifier, index, GOAL_ARM, step.subject);
        break;
    case STEP_OPEN:
        if (opens_freely(lowering, step.subject)) {
            return;
        }
        stackifier->goals.count--;
        break;
    default:
        break;
    }
    output_step(stackifier, step);
    want(stackifier, arguments);
    want(stackifier, step_operands(lowering, step));
}

static void rewrite_step(Stackifier *stackifier) {
    const uint32_t index = --stackifier->cursor;
    if (stackifier->is_moved[index]) {
        return;
    }
    // Once an awaited value is placed, its own operands may wait for earlier steps.
    Goal *const top = &VECTOR_LAST(stackifier->goals);
    if (top->kind == GOAL_WAIT && top->barrier == index) {
        top->barrier = top[-1].barrier;
    }
    if (stackifier->steps[index].kind == STEP_NODE) {
        place_node(stackifier, stackifier->steps[index].subject);
    } else {
        rewrite_marker(stackifier, index);
    }
}

static void rewrite(Stackifier *stackifier) {
    while (stackifier->cursor != 0) {
        const Goal goal = VECTOR_LAST(stackifier->goals);
        if (goal.kind == GOAL_OPERAND) {
            stackifier->goals.count--;
            supply(stackifier, goal.subject);
        } else if (goal.kind == GOAL_WAIT && stackifier->cursor <= goal.subject) {
            stackifier->goals.count--;
        } else if (goal.kind == GOAL_BLOCK &&
                   stackifier->cursor <=
                       lowering_construct(stackifier->lowering, goal.subject)->open_step) {
            stackifier->goals.count--;
            output(stackifier, STEP_OPEN, goal.subject);
        } else {
            rewrite_step(stackifier);
        }
    }
}

void lowering_stackify(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    Arena *const arena = graph->temporary;
    const ArenaMark mark = arena_mark(arena);
    const uint32_t count = lowering->steps.count;
    Stackifier stackifier = {
        .lowering = lowering,
        .graph = graph,
        .steps = lowering->steps.items,
        .cursor = count,
        .arms = ARENA_ARRAY(arena, uint32_t, count),
        .is_entered = ARENA_ZEROS(arena, bool, count),
        .is_moved = ARENA_ZEROS(arena, bool, count),
        .last_calls = ARENA_ARRAY(arena, uint32_t, count),
        .waiting_room = graph->is_thrifty && frame_recurs(graph->frame)
                            ? graph->frame.most_waiting
                            : frame_waiting_room(graph->module, graph->function, graph->frame),
        .results = ARENA_ARRAY(arena, ValueId *, count),
        .values = ARENA_ZEROS(arena, ValueState, graph->nodes.count),
    };
    survey(&stackifier);

    stackifier.is_entered[0] = true;
    VECTOR_RESERVE(lowering->arena, stackifier.output, 2 * (size_t)count);
    VECTOR_RESERVE(arena, stackifier.goals, 64);
    VECTOR_PUSH(arena, stackifier.goals, (Goal){.kind = GOAL_ARM});
    rewrite(&stackifier);

    Step *const steps = stackifier.output.items;
    for (uint32_t i = 0, j = stackifier.output.count - 1; i < j; i++, j--) {
        const Step step = steps[i];
        steps[i] = steps[j];
        steps[j] = step;
    }
    lowering->steps = stackifier.output;
    arena_release(arena, mark);
}
