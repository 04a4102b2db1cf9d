// Rebuilds structured control flow from the dominator tree, after Ramsey, "Beyond Relooper" (2022).
//
// A block is laid out with all that it dominates. Of its children, one that only its own `br` or
// `br_if` reaches is *inline*, and comes first. The others are *labelled*: each follows the end of
// a construct that opens at the parent's terminator. A block that leaves a scope counts as a child
// of the `try`, which keeps scopes contiguous.
//
// Throughout, `next` is the block that control reaches by falling off the end of what is being laid
// out. A jump to it costs nothing, and most choices here are about making jumps into such falls.
#include "backend/lowering.h"
#include "ir/comparisons.h"

typedef struct Family {
    BlockId last_labelled;    // Of its children.
    BlockId previous_sibling; // Among the labelled.
    BlockId wants_next;       // The block that its subtree would end by falling into.
    bool is_inline;
} Family;

// A step to emit or, if that is a start, a block to lay out.
typedef struct Pending {
    Step step;
    BlockId next;
} Pending;

typedef struct Structurer {
    Lowering *lowering;
    const Graph *graph;
    Family *families; // By block.
    VECTOR(Pending) pending;
    IndexVector open; // The constructs that are open, other than blocks.
    StepVector steps;
} Structurer;

// The tree

static bool is_inline_edge(const Graph *graph, const Edge *edge) {
    const Block *const source = graph_block(graph, edge->from);
    switch (graph_node(graph, source->terminator)->opcode) {
    case OP_BR:
    case OP_BR_IF:
        return source->scope == graph_block(graph, edge->to)->scope;
    case OP_BR_TABLE:
        return false;
    case OP_TRY:
        return true;
    case OP_TRY_TABLE:
        return edge == &source->edges[0];
    default:
        return edge == &source->edges[source->edge_count - 1];
    }
}

// The block itself if it is in `target`, or else the `try` there that holds it. `shortcuts` has,
// for a scope, one further out that an earlier search reached, or the root. Outer scopes have lower
// ids.
static BlockId leave_scopes(const Graph *graph, BlockId block, ScopeId target, ScopeId *shortcuts) {
    ScopeId previous = ROOT_SCOPE;
    for (ScopeId scope; (scope = graph_block(graph, block)->scope) != target;) {
        const ScopeId outer = shortcuts[scope] > target ? shortcuts[scope] : scope;
        shortcuts[previous] = outer;
        previous = scope;
        block = graph->scopes.items[outer].owner;
    }
    return block;
}

static void build_families(Structurer *structurer) {
    const Graph *const graph = structurer->graph;
    ScopeId *const shortcuts = ARENA_ZEROS(graph->temporary, ScopeId, graph->scopes.count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        const Block *const block = graph_block(graph, id);
        Family *const family = &structurer->families[id];
        *family = (Family){NO_BLOCK, NO_BLOCK, NO_BLOCK, false};
        if (id == ENTRY_BLOCK || id == EXIT_BLOCK) {
            continue;
        }
        const bool has_one_entry =
            block->incoming_count == 1 || cfg_is_back_edge(graph, block->incoming[1]);
        family->is_inline = has_one_entry && is_inline_edge(graph, block->incoming[0]);
        if (!family->is_inline) {
            const BlockId parent = leave_scopes(graph, block->dominator, block->scope, shortcuts);
            family->previous_sibling = structurer->families[parent].last_labelled;
            structurer->families[parent].last_labelled = id;
        }
    }
}

static bool leads_inline(const Structurer *structurer, const Edge *edge) {
    return structurer->families[edge->to].is_inline && !cfg_is_back_edge(structurer->graph, edge);
}

// Of the blocks outside a subtree that its last part can reach, the nearest.
static void find_wanted_nexts(const Structurer *structurer) {
    const Graph *const graph = structurer->graph;
    Family *const families = structurer->families;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        const Block *const block = graph_block_at(graph, i);
        Family *const family = &families[graph->order.items[i]];
        if (family->last_labelled != NO_BLOCK) {
            family->wants_next = families[family->last_labelled].wants_next;
            continue;
        }
        for (uint32_t e = 0; e < block->edge_count; e++) {
            const Edge *const edge = &block->edges[e];
            const BlockId wanted =
                leads_inline(structurer, edge) ? families[edge->to].wants_next : edge->to;
            if (wanted != NO_BLOCK && graph_block(graph, wanted)->position > i &&
                (family->wants_next == NO_BLOCK ||
                 graph_block(graph, wanted)->position <
                     graph_block(graph, family->wants_next)->position)) {
                family->wants_next = wanted;
            }
        }
    }
}

// Steps

static void append(Structurer *structurer, Step step) {
    VECTOR_PUSH(structurer->graph->temporary, structurer->steps, step);
}

static void defer(Structurer *structurer, StepKind kind, uint32_t subject, BlockId next) {
    VECTOR_PUSH(structurer->graph->temporary, structurer->pending,
                (Pending){{.kind = (uint8_t)kind, .subject = subject}, next});
}

static ConstructId open_construct(Structurer *structurer, Opcode opcode, BlockId block) {
    const ConstructId construct = lowering_add_construct(structurer->lowering, opcode, block);
    append(structurer, (Step){.kind = STEP_OPEN, .subject = construct});
    if (opcode != OP_BLOCK) {
        VECTOR_PUSH(structurer->graph->temporary, structurer->open, construct);
    }
    return construct;
}

// A loop ends as soon after its last back edge as nesting allows.
static void end_finished_loops(Structurer *structurer) {
    while (structurer->open.count != 0) {
        const Construct *const top =
            lowering_construct(structurer->lowering, VECTOR_LAST(structurer->open));
        if (top->opcode != OP_LOOP || top->back_edges_left != 0) {
            return;
        }
        append(structurer, (Step){.kind = STEP_END, .subject = VECTOR_POP(structurer->open)});
    }
}

static void end_construct(Structurer *structurer, ConstructId construct) {
    append(structurer, (Step){.kind = STEP_END, .subject = construct});
    structurer->open.count -=
        lowering_construct(structurer->lowering, construct)->opcode != OP_BLOCK;
}

static void note_branch(const Structurer *structurer, const Edge *edge) {
    Construct *const label =
        lowering_construct(structurer->lowering, edge_label(structurer->lowering, edge));
    label->is_targeted = true;
    label->back_edges_left -= label->opcode == OP_LOOP;
}

static bool has_parameters(const Structurer *structurer, BlockId block) {
    return graph_block(structurer->graph, block)->parameters.count != 0;
}

// Takes an edge now; an inline target is laid out next.
static void jump(Structurer *structurer, BlockId from, uint8_t index, BlockId next) {
    const Edge *const edge = &graph_block(structurer->graph, from)->edges[index];
    const bool is_inline = leads_inline(structurer, edge);
    const bool falls = is_inline || edge->to == next;
    if (!falls) {
        note_branch(structurer, edge);
    }
    if (!falls || has_parameters(structurer, edge->to)) {
        append(structurer, (Step){STEP_JUMP, index, falls, false, from});
    }
    if (is_inline) {
        defer(structurer, STEP_START, edge->to, next);
    }
}

// Conditional branches

static bool negates_freely(const Graph *graph, BlockId block) {
    const ValueId condition = graph_terminator(graph, block)->operands[0];
    return graph_use_count(graph, condition) == 1 &&
           opcode_negated(graph_node(graph, condition)->opcode) != OP_NOP;
}

// Makes the condition true for the given edge. Returns whether that takes an `eqz`.
static bool aim_condition(const Graph *graph, BlockId block, uint8_t edge) {
    if (edge == 0 || !negates_freely(graph, block)) {
        return edge != 0;
    }
    Node *const condition = graph_node(graph, graph_terminator(graph, block)->operands[0]);
    condition->opcode = (uint16_t)opcode_negated(condition->opcode);
    return false;
}

static ConstructId open_if(Structurer *structurer, BlockId block, uint8_t first) {
    const ConstructId construct = open_construct(structurer, OP_IF, block);
    lowering_construct(structurer->lowering, construct)->is_inverted =
        aim_condition(structurer->graph, block, first);
    lowering_construct(structurer->lowering, construct)->first_edge = first;
    structurer->lowering->placements[block].has_room[first] = true;
    return construct;
}

// `if first else second end`, whose label stands for `next`; or `if first end second`.
static ConstructId lay_out_arms(Structurer *structurer, BlockId id, uint8_t first, bool has_else,
                                BlockId next) {
    const uint8_t second = !first;
    const Edge *const other = &graph_block(structurer->graph, id)->edges[second];
    const ConstructId construct = open_if(structurer, id, first);
    structurer->lowering->placements[id].has_room[second] = other->to != next;
    if (has_else) {
        defer(structurer, STEP_END, construct, NO_BLOCK);
    }
    defer(structurer, STEP_RESUME, id, next);
    VECTOR_LAST(structurer->pending).step.edge = second;
    defer(structurer, has_else ? STEP_ELSE : STEP_END, construct, NO_BLOCK);
    jump(structurer, id, first, has_else ? next : NO_BLOCK);
    return construct;
}

// `br_if taken`, and then the other edge.
static void lay_out_br_if(Structurer *structurer, BlockId id, uint8_t taken, BlockId next) {
    const Lowering *const lowering = structurer->lowering;
    const Edge *const edge = &graph_block(structurer->graph, id)->edges[taken];
    const uint32_t stacked = lowering->placements[edge->to].stacked_count;
    if (stacked > 1 || (stacked == 1 && (has_parameters_in_locals(lowering, edge->to) ||
                                         edge_leaves_fast_loop(lowering, id, edge)))) {
        lay_out_arms(structurer, id, taken, false, next);
        return;
    }
    note_branch(structurer, edge);
    append(structurer,
           (Step){STEP_BRANCH, taken, false, aim_condition(structurer->graph, id, taken), id});
    lowering->placements[id].has_room[!taken] = true;
    jump(structurer, id, !taken, next);
}

// Of two inline arms, one that wants to fall into `next` goes last. Otherwise the input's order
// stands, unless it costs an `eqz`.
static uint8_t choose_first_arm(const Structurer *structurer, BlockId id, BlockId next) {
    const Graph *const graph = structurer->graph;
    const Edge *const edges = graph_block(graph, id)->edges;
    const bool first_falls = structurer->families[edges[0].to].wants_next == next;
    const bool second_falls = structurer->families[edges[1].to].wants_next == next;
    if (next != NO_BLOCK && first_falls != second_falls) {
        return first_falls;
    }
    return negates_freely(graph, id) &&
           graph_block(graph, edges[1].to)->position < graph_block(graph, edges[0].to)->position;
}

// Of two labelled targets, the one that needs no `br`, or only a `return`, is left to the jump.
static uint8_t choose_taken_edge(const Structurer *structurer, BlockId id, BlockId next) {
    const Edge *const edges = graph_block(structurer->graph, id)->edges;
    if (edges[0].to == next || edges[1].to == next) {
        return edges[0].to == next;
    }
    return negates_freely(structurer->graph, id) &&
           (edges[0].to == EXIT_BLOCK || cfg_is_back_edge(structurer->graph, &edges[1]));
}

// Whether the terminator becomes a construct that can serve as the label of `child`.
static bool can_label(const Structurer *structurer, const Block *block, BlockId child) {
    switch (graph_node(structurer->graph, block->terminator)->opcode) {
    case OP_BR_IF:
        return (leads_inline(structurer, &block->edges[0]) || block->edges[0].to == child) &&
               (leads_inline(structurer, &block->edges[1]) || block->edges[1].to == child);
    case OP_TRY_TABLE:
        for (uint32_t e = 1; e < block->edge_count; e++) {
            if (block->edges[e].to == child) {
                return false;
            }
        }
        return true;
    case OP_TRY:
        return true;
    default:
        return false;
    }
}

static void lay_out_conditional(Structurer *structurer, BlockId id, BlockId next, bool is_label) {
    const Edge *const edges = graph_block(structurer->graph, id)->edges;
    const bool inlines[] = {leads_inline(structurer, &edges[0]),
                            leads_inline(structurer, &edges[1])};
    if (inlines[0] && inlines[1]) {
        // An `if` that is a label has an `else`, so either arm can fall.
        const uint8_t first = choose_first_arm(structurer, id, is_label ? NO_BLOCK : next);
        const bool falls =
            next != NO_BLOCK && structurer->families[edges[first].to].wants_next == next;
        lay_out_arms(structurer, id, first, is_label || falls, next);
    } else if (is_label || (edges[0].to == next && edges[1].to == next)) {
        lay_out_arms(structurer, id, inlines[1], true, next);
    } else if (inlines[0] || inlines[1]) {
        lay_out_br_if(structurer, id, inlines[0], next);
    } else {
        lay_out_br_if(structurer, id, choose_taken_edge(structurer, id, next), next);
    }
}

// Other terminators

static void lay_out_table(Structurer *structurer, BlockId id) {
    const Block *const block = graph_block(structurer->graph, id);
    bool may_copy = false;
    for (uint32_t e = 0; e < block->edge_count; e++) {
        note_branch(structurer, &block->edges[e]);
        may_copy |= has_parameters(structurer, block->edges[e].to);
    }
    if (may_copy) {
        defer(structurer, STEP_END, open_construct(structurer, OP_BR_TABLE, id), NO_BLOCK);
    }
    append(structurer, (Step){.kind = STEP_BRANCH, .subject = id});
}

static void lay_out_try(Structurer *structurer, BlockId id, BlockId next) {
    const Block *const block = graph_block(structurer->graph, id);
    const Opcode opcode = graph_node(structurer->graph, block->terminator)->opcode;
    const ConstructId construct = open_construct(structurer, opcode, id);
    structurer->lowering->placements[id].scope = construct;
    defer(structurer, STEP_END, construct, NO_BLOCK);
    for (uint32_t e = block->edge_count; e-- > 1;) {
        if (opcode == OP_TRY) {
            defer(structurer, STEP_START, block->edges[e].to, next);
            defer(structurer, STEP_CATCH, construct, NO_BLOCK);
        } else {
            note_branch(structurer, &block->edges[e]);
        }
    }
    defer(structurer, STEP_START, block->edges[0].to, next);
}

// A `br_on_*` or a `resume`, which goes on along its last edge.
static void lay_out_branch(Structurer *structurer, BlockId id, BlockId next) {
    const Block *const block = graph_block(structurer->graph, id);
    for (uint32_t e = 0; e + 1 < block->edge_count; e++) {
        note_branch(structurer, &block->edges[e]);
    }
    append(structurer, (Step){.kind = STEP_BRANCH, .subject = id});
    defer(structurer, STEP_START, block->edges[block->edge_count - 1].to, next);
}

static void lay_out_terminator(Structurer *structurer, BlockId id, BlockId next, bool is_label) {
    const Block *const block = graph_block(structurer->graph, id);
    switch (graph_node(structurer->graph, block->terminator)->opcode) {
    case OP_BR:
        structurer->lowering->placements[id].has_room[0] = true;
        jump(structurer, id, 0, next);
        break;
    case OP_BR_IF:
        lay_out_conditional(structurer, id, next, is_label);
        break;
    case OP_BR_TABLE:
        lay_out_table(structurer, id);
        break;
    case OP_TRY:
    case OP_TRY_TABLE:
        lay_out_try(structurer, id, next);
        break;
    default:
        if (block->edge_count != 0) {
            lay_out_branch(structurer, id, next);
        } else {
            append(structurer, (Step){.kind = STEP_NODE, .subject = block->terminator});
        }
    }
}

static void lay_out_block(Structurer *structurer, BlockId id, BlockId next) {
    Lowering *const lowering = structurer->lowering;
    const Graph *const graph = structurer->graph;
    const Block *const block = graph_block(graph, id);
    Placement *const placement = &lowering->placements[id];
    placement->rank = lowering->layout.count;
    VECTOR_PUSH(lowering->arena, lowering->layout, id);
    append(structurer, (Step){.kind = STEP_START, .subject = id});
    // The loop opens after the start, since operands pushed before it are read on every way in.
    if (cfg_is_loop_header(graph, id)) {
        placement->loop = open_construct(structurer, OP_LOOP, id);
        for (uint32_t e = 0; e < block->incoming_count; e++) {
            lowering_construct(lowering, placement->loop)->back_edges_left +=
                cfg_is_back_edge(graph, block->incoming[e]);
        }
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        append(structurer, (Step){.kind = STEP_NODE, .subject = block->nodes.items[i]});
    }

    bool is_label = false;
    for (BlockId child = structurer->families[id].last_labelled; child != NO_BLOCK;) {
        const BlockId previous = structurer->families[child].previous_sibling;
        defer(structurer, STEP_START, child, next);
        is_label = previous == NO_BLOCK && can_label(structurer, block, child);
        lowering->placements[child].label = lowering->constructs.count;
        if (!is_label) {
            defer(structurer, STEP_END, open_construct(structurer, OP_BLOCK, child), NO_BLOCK);
        }
        next = child;
        child = previous;
    }
    lay_out_terminator(structurer, id, next, is_label);
}

static void run_pending(Structurer *structurer, Pending pending) {
    const Step step = pending.step;
    Lowering *const lowering = structurer->lowering;
    end_finished_loops(structurer);
    if (step.kind == STEP_START) {
        lay_out_block(structurer, step.subject, pending.next);
        return;
    }
    if (step.kind == STEP_RESUME) {
        if (has_parameters(structurer, step_edge(lowering, step)->to)) {
            append(structurer, step);
        }
        jump(structurer, step.subject, step.edge, pending.next);
        return;
    }
    const Construct *const construct = lowering_construct(lowering, step.subject);
    Placement *const owner = &lowering->placements[construct->block];
    if ((construct->opcode == OP_TRY || construct->opcode == OP_TRY_TABLE) &&
        owner->body_end == 0) {
        owner->body_end = lowering->layout.count;
    }
    if (step.kind == STEP_END) {
        end_construct(structurer, step.subject);
    } else {
        append(structurer, step);
    }
}

// Settles what depends on later steps, in one walk from the end. A `block` that nothing names goes.
// One that outlasts the loop in which it opens moves out of it. Each construct gets the type of
// whatever control falls into after it, so that values flow through and no `unreachable` is needed.
static void nest_constructs(Structurer *structurer, BlockType flowing) {
    Lowering *const lowering = structurer->lowering;
    const uint32_t count = structurer->steps.count;
    Step *const steps = ARENA_ARRAY(lowering->arena, Step, count);
    Step *first = steps + count;
    bool *const may_open =
        ARENA_ZEROS(structurer->graph->temporary, bool, lowering->constructs.count);
    IndexVector *const open = &structurer->open;
    for (uint32_t i = count; i-- > 0;) {
        const Step step = structurer->steps.items[i];
        if (step.kind < STEP_OPEN || step.kind > STEP_END) {
            flowing = step.kind == STEP_START ? stacked_block_type(lowering, step.subject) : 0;
            *--first = step;
            continue;
        }
        Construct *const construct = lowering_construct(lowering, step.subject);
        if (construct->opcode == OP_BLOCK && !construct->is_targeted) {
            continue;
        }
        if (step.kind == STEP_OPEN) {
            may_open[step.subject] = true;
            while (open->count != 0 && may_open[VECTOR_LAST(*open)]) {
                *--first = (Step){.kind = STEP_OPEN, .subject = VECTOR_POP(*open)};
            }
            flowing = TYPE_NONE;
            continue;
        }
        if (step.kind == STEP_END) {
            construct->type = flowing;
            VECTOR_PUSH(structurer->graph->temporary, *open, step.subject);
        }
        flowing = construct->type;
        *--first = step;
    }
    lowering->steps = (StepVector){first, (uint32_t)(steps + count - first), 0};
}

void lowering_structure(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    const ArenaMark mark = arena_mark(graph->temporary);
    Structurer structurer = {
        .lowering = lowering,
        .graph = graph,
        .families = ARENA_ARRAY(graph->temporary, Family, graph->blocks.count),
    };
    VECTOR_RESERVE(graph->temporary, structurer.steps, graph->nodes.count);
    VECTOR_RESERVE(lowering->arena, lowering->layout, graph->order.count);
    VECTOR_RESERVE(lowering->arena, lowering->constructs, graph->order.count);
    build_families(&structurer);
    find_wanted_nexts(&structurer);

    // Without a block type for the results, nothing can fall out of the function.
    const BlockType results = stacked_block_type(lowering, EXIT_BLOCK);
    lowering->placements[EXIT_BLOCK].label = lowering_add_construct(lowering, OP_BLOCK, EXIT_BLOCK);
    defer(&structurer, STEP_START, ENTRY_BLOCK, results == NO_INDEX ? NO_BLOCK : EXIT_BLOCK);
    while (structurer.pending.count != 0) {
        run_pending(&structurer, VECTOR_POP(structurer.pending));
    }
    end_finished_loops(&structurer);
    if (results == NO_INDEX && VECTOR_LAST(structurer.steps).kind == STEP_END) {
        append(&structurer, (Step){.kind = STEP_OPCODE, .subject = OP_UNREACHABLE});
    }
    nest_constructs(&structurer, results);
    arena_release(graph->temporary, mark);
}
