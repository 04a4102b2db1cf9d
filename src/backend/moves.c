// Spells out the copies on edges and turns edges into branches. From here on, steps name webs, and
// blocks have no starts.
#include "backend/lowering.h"

typedef struct Speller {
    Lowering *lowering;
    StepVector steps;
} Speller;

static inline void append_step(Speller *speller, Step step) {
    VECTOR_PUSH(speller->lowering->arena, speller->steps, step);
}

static inline void append(Speller *speller, StepKind kind, uint32_t subject) {
    append_step(speller, (Step){.kind = (uint8_t)kind, .subject = subject});
}

static bool is_constant(const Lowering *lowering, ValueId value) {
    return node_is_constant(graph_node(lowering->graph, value));
}

static void append_read(Speller *speller, ValueId value) {
    if (is_constant(speller->lowering, value)) {
        append(speller, STEP_NODE, value);
    } else {
        append(speller, STEP_GET, vreg_web(speller->lowering, value));
    }
}

static RegisterId parameter_web(const Lowering *lowering, const Edge *edge, uint32_t index) {
    return vreg_web(lowering, graph_block(lowering->graph, edge->to)->parameters.items[index]);
}

static bool needs_copy(const Lowering *lowering, const Edge *edge, uint32_t index) {
    const ValueId argument = edge->arguments[index];
    return !parameter_is_stacked(&lowering->placements[edge->to], index) &&
           (is_constant(lowering, argument) ||
            vreg_web(lowering, argument) != parameter_web(lowering, edge, index));
}

static bool has_copies(const Lowering *lowering, const Edge *edge) {
    for (uint32_t i = edge_argument_count(lowering->graph, edge); i-- > 0;) {
        if (needs_copy(lowering, edge, i)) {
            return true;
        }
    }
    return false;
}

// The copies on an edge happen at once, so all the locals are read onto the stack before any is
// written. Constants can wait until after.
static void append_copies(Speller *speller, const Edge *edge) {
    const Lowering *const lowering = speller->lowering;
    if (!has_copies(lowering, edge)) {
        return;
    }
    const uint32_t count = edge_argument_count(lowering->graph, edge);
    for (uint32_t i = 0; i < count; i++) {
        if (needs_copy(lowering, edge, i) && !is_constant(lowering, edge->arguments[i])) {
            append_read(speller, edge->arguments[i]);
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        if (needs_copy(lowering, edge, i) && !is_constant(lowering, edge->arguments[i])) {
            append(speller, STEP_SET, parameter_web(lowering, edge, i));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (needs_copy(lowering, edge, i) && is_constant(lowering, edge->arguments[i])) {
            append_read(speller, edge->arguments[i]);
            append(speller, STEP_SET, parameter_web(lowering, edge, i));
        }
    }
}

static void note_branch(Lowering *lowering, Origin origin) {
    if (graph_is_traced(lowering->graph)) {
        VECTOR_PUSH(lowering->arena, lowering->branch_origins, origin);
    }
}

static void append_jump(Speller *speller, const Edge *edge) {
    append_copies(speller, edge);
    note_branch(speller->lowering,
                branch_origin(speller->lowering, edge->from, 0) & ~ORIGIN_INVERTED);
    append(speller, STEP_BR, edge_label(speller->lowering, edge));
}

static void spell_br_if(Speller *speller, Step step) {
    Lowering *const lowering = speller->lowering;
    const Edge *const edge = step_edge(lowering, step);
    if (!has_copies(lowering, edge)) {
        note_branch(lowering, branch_origin(lowering, step.subject, step.edge));
        step.kind = STEP_BR_IF;
        step.subject = edge_label(lowering, edge);
        append_step(speller, step);
        return;
    }
    const ConstructId construct = lowering_add_construct(lowering, OP_IF, step.subject);
    lowering_construct(lowering, construct)->is_inverted = step.is_inverted;
    lowering_construct(lowering, construct)->first_edge = step.edge;
    append(speller, STEP_OPEN, construct);
    append_jump(speller, edge);
    append(speller, STEP_END, construct);
}

// An edge of a table that has copies goes to a block of its own, which makes them and jumps on.
static void open_trampolines(Speller *speller, BlockId id) {
    Lowering *const lowering = speller->lowering;
    const Block *const block = graph_block(lowering->graph, id);
    ConstructId *const labels = ARENA_ARRAY(lowering->arena, ConstructId, block->edge_count);
    lowering->placements[id].edge_labels = labels;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        labels[e] = edge_label(lowering, &block->edges[e]);
        if (has_copies(lowering, &block->edges[e])) {
            labels[e] = lowering_add_construct(lowering, OP_BLOCK, id);
            append(speller, STEP_OPEN, labels[e]);
        }
    }
}

static void end_trampolines(Speller *speller, BlockId id) {
    const Lowering *const lowering = speller->lowering;
    const Block *const block = graph_block(lowering->graph, id);
    for (uint32_t e = block->edge_count; e-- > 0;) {
        if (has_copies(lowering, &block->edges[e])) {
            append(speller, STEP_END, lowering->placements[id].edge_labels[e]);
            append_jump(speller, &block->edges[e]);
        }
    }
}

static void spell_step(Speller *speller, Step step) {
    const Lowering *const lowering = speller->lowering;
    if (step.kind >= STEP_NODE) {
        const bool is_access = step.kind >= STEP_GET;
        const RegisterId web = vreg_web(lowering, subject_if(step, is_access));
        step.subject = is_access ? web : step.subject;
        append_step(speller, step);
        return;
    }
    switch (step.kind) {
    case STEP_START:
    case STEP_RESUME:
        return;
    case STEP_JUMP:
        (step.falls_through ? append_copies : append_jump)(speller, step_edge(lowering, step));
        return;
    case STEP_BRANCH:
        if (graph_terminator(lowering->graph, step.subject)->opcode == OP_BR_IF) {
            spell_br_if(speller, step);
            return;
        }
        break;
    case STEP_OPEN:
    case STEP_END: {
        const Construct *const construct = lowering_construct(lowering, step.subject);
        if (construct->opcode == OP_BR_TABLE) {
            (step.kind == STEP_OPEN ? open_trampolines : end_trampolines)(speller,
                                                                          construct->block);
            return;
        }
        break;
    }
    default:
        break;
    }
    append_step(speller, step);
}

void lowering_spell_moves(Lowering *lowering) {
    Speller speller = {.lowering = lowering};
    VECTOR_RESERVE(lowering->arena, speller.steps, lowering->steps.count + 16);
    for (uint32_t rank = 0; rank < lowering->layout.count; rank++) {
        const Placement *const placement = &lowering->placements[lowering->layout.items[rank]];
        for (uint32_t i = lowering->start_steps[rank]; i < lowering->start_steps[rank + 1]; i++) {
            if (i == placement->terminator_step && i != 0) {
                for (const Preload *copy = placement->preloads; copy != NULL; copy = copy->next) {
                    append_read(&speller, copy->source);
                    append(&speller, STEP_SET, copy->destination);
                }
            }
            spell_step(&speller, lowering->steps.items[i]);
        }
    }
    lowering->steps = speller.steps;
}
