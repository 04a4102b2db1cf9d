#include "backend/liveness.h"

#include "support/bits.h"

// Exact ranges cost blocks times live values. Past the budget, a long-lived value gets one range
// that covers all its uses and the loops around them.
enum { WORK_PER_STEP = 24, FREE_WORK = 1 << 16, SHORT_WALK = 32 };

// The part that the current walk has in one block.
typedef struct Visit {
    uint32_t walk; // Stale unless it is the current number.
    uint32_t end;
} Visit;

struct LiveWalk {
    Lowering *lowering;
    Visit *visits;     // By rank.
    uint32_t *visited; // Ranks. They double as the work list.
    uint32_t visited_count;
    uint32_t explored_count;
    uint32_t number;
    uint32_t first_step;
    int64_t work_left;
};

static inline void visit(LiveWalk *walk, uint32_t rank, uint32_t end) {
    Visit *const known = &walk->visits[rank];
    if (known->walk != walk->number) {
        *known = (Visit){walk->number, end};
        walk->visited[walk->visited_count++] = rank;
    } else if (known->end < end) {
        known->end = end;
    }
}

void live_walk_begin(LiveWalk *walk, BlockId block, uint32_t step) {
    walk->number++;
    walk->visited_count = 0;
    walk->explored_count = 1;
    walk->first_step = step;
    visit(walk, walk->lowering->placements[block].rank, step + 1);
}

static void visit_predecessors(LiveWalk *walk, BlockId id) {
    const Lowering *const lowering = walk->lowering;
    const Block *const block = graph_block(lowering->graph, id);
    for (uint32_t i = 0; i < block->incoming_count; i++) {
        const Edge *const edge = block->incoming[i];
        const Placement *const source = &lowering->placements[edge->from];
        // A handler may be entered from anywhere in the body of its `try`.
        const bool is_handler =
            source->body_end != 0 && edge != graph_block(lowering->graph, edge->from)->edges;
        const uint32_t end = is_handler ? source->body_end : source->rank + 1;
        for (uint32_t rank = source->rank; rank < end; rank++) {
            visit(walk, rank, lowering->start_steps[rank + 1]);
        }
        walk->work_left -= end - source->rank;
    }
}

bool live_walk_add_use(LiveWalk *walk, BlockId block, uint32_t step) {
    const Lowering *const lowering = walk->lowering;
    visit(walk, lowering->placements[block].rank, step);
    while (walk->explored_count < walk->visited_count) {
        const BlockId id = lowering->layout.items[walk->visited[walk->explored_count++]];
        if (walk->work_left < 0 &&
            walk->visited_count + graph_block(lowering->graph, id)->incoming_count > SHORT_WALK) {
            return false;
        }
        visit_predecessors(walk, id);
    }
    return true;
}

// Whether the value is live from the block of this rank into the next.
static bool runs_on(const LiveWalk *walk, uint32_t rank) {
    return walk->visits[rank].walk == walk->number &&
           walk->visits[rank].end == walk->lowering->start_steps[rank + 1] &&
           walk->visits[rank + 1].walk == walk->number;
}

// The block of the definition comes first in the layout, since it dominates the others.
RangeList live_walk_ranges(LiveWalk *walk) {
    RangeList list = NO_RANGES;
    for (uint32_t i = 0; i < walk->visited_count; i++) {
        uint32_t rank = walk->visited[i];
        if (i != 0 && runs_on(walk, rank - 1)) {
            continue;
        }
        const uint32_t start = i == 0 ? walk->first_step : walk->lowering->start_steps[rank];
        while (runs_on(walk, rank)) {
            rank++;
        }
        range_list_add(walk->lowering, &list, start, walk->visits[rank].end);
    }
    return list;
}

typedef struct Use {
    BlockId block;
    uint32_t step;
    uint32_t next; // Of the same value.
} Use;

typedef struct Site {
    BlockId block; // Of the definition.
    uint32_t step;
    uint32_t first_use;
} Site;

typedef struct Survey {
    Lowering *lowering;
    Site *sites; // By holder.
    VECTOR(Use) uses;
    uint32_t *loop_ends; // By rank: the step that ends the outermost loop around it, or 0.
} Survey;

static void define(Survey *survey, HolderId id, ValueType type, BlockId block, uint32_t step) {
    Lowering *const lowering = survey->lowering;
    lowering->holders[id] = (Holder){.type = type,
                                     .parent = id,
                                     .ranges = NO_INDEX,
                                     .tree = NO_INDEX,
                                     .parameter = NO_INDEX,
                                     .local = NO_INDEX};
    survey->sites[id] = (Site){block, step, NO_INDEX};
    VECTOR_PUSH(lowering->arena, lowering->held, id);
}

static void add_use(Survey *survey, HolderId id, BlockId block, uint32_t step) {
    VECTOR_PUSH(survey->lowering->graph->temporary, survey->uses,
                (Use){block, step, survey->sites[id].first_use});
    survey->sites[id].first_use = survey->uses.count - 1;
}

// A variable has a local to itself. For a parameter that stayed a variable, it is the parameter's.
static void define_variables(Survey *survey) {
    Lowering *const lowering = survey->lowering;
    const Graph *const graph = lowering->graph;
    const HolderId first = holder_of_variable(lowering, 0);
    const BitSet seen = bit_set_make(graph->temporary, graph->variables.count);
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        if (step.kind >= STEP_GET && step.subject >= first &&
            bit_set_add(seen, step.subject - first)) {
            const VariableId variable = step.subject - first;
            define(survey, step.subject, graph->variables.items[variable], NO_BLOCK, 0);
            if (variable < graph_block(graph, ENTRY_BLOCK)->parameters.count) {
                lowering->holders[step.subject].parameter = variable;
            }
        }
    }
}

static void define_parameters(Survey *survey, BlockId id, uint32_t step) {
    Lowering *const lowering = survey->lowering;
    const ValueVector parameters = graph_block(lowering->graph, id)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const ValueId parameter = parameters.items[i];
        if (!parameter_is_stacked(&lowering->placements[id], i)) {
            define(survey, parameter, graph_node(lowering->graph, parameter)->type, id, step);
            lowering->holders[parameter].parameter = id == ENTRY_BLOCK ? i : NO_INDEX;
        }
    }
}

static bool is_terminator(const Lowering *lowering, Step step) {
    if (step.kind != STEP_OPEN) {
        return step.kind == STEP_JUMP || step.kind == STEP_BRANCH;
    }
    const Opcode opcode = lowering_construct(lowering, step.subject)->opcode;
    return opcode == OP_IF || opcode == OP_TRY || opcode == OP_TRY_TABLE;
}

static void survey_steps(Survey *survey) {
    Lowering *const lowering = survey->lowering;
    const Graph *const graph = lowering->graph;
    BlockId block = ENTRY_BLOCK;
    bool is_resumed = false;
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        if (step.kind >= STEP_GET) {
            if (step.subject >= graph->nodes.count) {
                continue;
            }
            if (step.kind == STEP_GET) {
                add_use(survey, step.subject, block, is_resumed ? NO_INDEX : i);
            } else {
                define(survey, step.subject, graph_node(graph, step.subject)->type, block, i);
            }
        } else if (step.kind == STEP_START) {
            block = step.subject;
            is_resumed = false;
            lowering->start_steps[lowering->placements[block].rank] = i;
            define_parameters(survey, block, i);
        } else if (step.kind == STEP_RESUME) {
            // With nothing laid out in between, the steps are still the block's own.
            is_resumed = step.subject != block;
            block = step.subject;
        } else if (lowering->placements[block].terminator_step == 0 &&
                   is_terminator(lowering, step)) {
            lowering->placements[block].terminator_step = i;
        }
    }
    lowering->start_steps[lowering->layout.count] = lowering->steps.count;
}

static void survey_arguments(Survey *survey) {
    const Lowering *const lowering = survey->lowering;
    const Graph *const graph = lowering->graph;
    for (uint32_t rank = 1; rank < lowering->layout.count; rank++) {
        const BlockId id = lowering->layout.items[rank];
        const Block *const block = graph_block(graph, id);
        for (uint32_t p = 0; p < block->parameters.count; p++) {
            for (uint32_t e = 0;
                 !parameter_is_stacked(&lowering->placements[id], p) && e < block->incoming_count;
                 e++) {
                const ValueId argument = block->incoming[e]->arguments[p];
                if (!node_is_constant(graph_node(graph, argument))) {
                    add_use(survey, argument, block->incoming[e]->from, NO_INDEX);
                }
            }
        }
    }
}

static uint32_t *find_loop_ends(const Lowering *lowering) {
    uint32_t *const ends =
        ARENA_ZEROS(lowering->graph->temporary, uint32_t, lowering->layout.count);
    uint32_t depth = 0;
    uint32_t end = 0;
    for (uint32_t i = lowering->steps.count; i-- > 0;) {
        const Step step = lowering->steps.items[i];
        if (step.kind == STEP_START) {
            ends[lowering->placements[step.subject].rank] = depth != 0 ? end : 0;
        } else if ((step.kind == STEP_OPEN || step.kind == STEP_END) &&
                   lowering_construct(lowering, step.subject)->opcode == OP_LOOP) {
            end = depth == 0 ? i : end;
            depth = step.kind == STEP_END ? depth + 1 : depth - 1;
        }
    }
    return ends;
}

static RangeList coarse_ranges(Survey *survey, Site site) {
    Lowering *const lowering = survey->lowering;
    if (survey->loop_ends == NULL) {
        survey->loop_ends = find_loop_ends(lowering);
    }
    uint32_t end = 0;
    for (uint32_t i = site.first_use; i != NO_INDEX; i = survey->uses.items[i].next) {
        const Use use = survey->uses.items[i];
        end = max_u32(end, min_u32(use.step, block_end_step(lowering, use.block)));
        end = max_u32(end, survey->loop_ends[lowering->placements[use.block].rank]);
    }
    // A handler that leads back to a loop header may be entered from any later step of that loop,
    // which the loop's end covers. Other handlers come after their bodies.
    RangeList list = NO_RANGES;
    range_list_add(lowering, &list, site.step, end);
    return list;
}

static RangeList find_ranges(Survey *survey, LiveWalk *walk, Site site) {
    Lowering *const lowering = survey->lowering;
    if (site.block == NO_BLOCK) {
        RangeList list = NO_RANGES;
        range_list_add(lowering, &list, 0, lowering->steps.count);
        return list;
    }
    live_walk_begin(walk, site.block, site.step);
    for (uint32_t i = site.first_use; i != NO_INDEX; i = survey->uses.items[i].next) {
        const Use use = survey->uses.items[i];
        const uint32_t step = use.step != NO_INDEX ? use.step : block_end_step(lowering, use.block);
        if (!live_walk_add_use(walk, use.block, step)) {
            return coarse_ranges(survey, site);
        }
    }
    return live_walk_ranges(walk);
}

LiveWalk *lowering_find_ranges(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    Arena *const arena = lowering->arena;
    const uint32_t block_count = lowering->layout.count;
    lowering->holder_count = graph->nodes.count + graph->variables.count;
    lowering->holders = ARENA_ARRAY(arena, Holder, lowering->holder_count);
    lowering->start_steps = ARENA_ARRAY(arena, uint32_t, block_count + 1);
    VECTOR_RESERVE(arena, lowering->held, 8 + lowering->steps.count / 4);
    VECTOR_RESERVE(arena, lowering->ranges, 8 + lowering->steps.count / 2);

    const ArenaMark mark = arena_mark(graph->temporary);
    Survey survey = {.lowering = lowering,
                     .sites = ARENA_ARRAY(graph->temporary, Site, lowering->holder_count)};
    VECTOR_RESERVE(graph->temporary, survey.uses, lowering->steps.count / 2);
    define_variables(&survey);
    survey_steps(&survey);
    survey_arguments(&survey);

    LiveWalk *const walk = ARENA_ARRAY(arena, LiveWalk, 1);
    *walk = (LiveWalk){
        .lowering = lowering,
        .visits = ARENA_ZEROS(arena, Visit, block_count + 1),
        .visited = ARENA_ARRAY(arena, uint32_t, block_count),
        .work_left =
            FREE_WORK + WORK_PER_STEP * ((int64_t)lowering->steps.count + survey.uses.count),
    };
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        Holder *const holder = &lowering->holders[lowering->held.items[i]];
        const RangeList list = find_ranges(&survey, walk, survey.sites[lowering->held.items[i]]);
        holder->ranges = list.first;
        holder->range_count = list.count;
    }
    arena_release(graph->temporary, mark);
    return walk;
}
