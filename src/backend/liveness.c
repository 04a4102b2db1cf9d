#include "backend/liveness.h"

#include "ir/demands.h"
#include "support/bits.h"
#include "support/budget.h"

// Exact ranges cost blocks times live values. Past the budget, a long-lived value gets one range
// that covers its uses and the loops around them.
enum { WORK_PER_STEP = BUDGET(24, 1), FREE_WORK = BUDGET(1 << 16, 0) };
enum { SHORT_WALK = BUDGET(32, 2), DEEPEST_SEARCH = BUDGET(32, 2) };

// The part that the current walk has in one block.
typedef struct Visit {
    uint32_t walk; // Stale unless it is the current number.
    uint32_t end;  // WHOLE_BLOCK if the value is live on leaving it.
    // Where the block's predecessors start among `sources`. They end at those of the next rank.
    uint32_t first_source;
} Visit;

// The ranks from which an edge may be taken: one, or for a handler the whole body of its `try`.
typedef struct Source {
    uint32_t first;
    uint32_t end;
} Source;

struct LiveWalk {
    Lowering *lowering;
    Visit *visits; // By rank.
    VECTOR(Source) sources;
    uint32_t *visited; // Ranks. They double as the work list.
    uint32_t visited_count;
    uint32_t number;
    uint32_t first_step;
    int64_t work_left;
};

static LiveWalk *live_walk_create(Lowering *lowering, int64_t size) {
    Arena *const arena = lowering->arena;
    const uint32_t count = lowering->layout.count;
    LiveWalk *const walk = ARENA_ARRAY(arena, LiveWalk, 1);
    *walk = (LiveWalk){.lowering = lowering,
                       .visits = ARENA_ARRAY(arena, Visit, count + 1),
                       .visited = ARENA_ARRAY(arena, uint32_t, count + 1),
                       .work_left = FREE_WORK + WORK_PER_STEP * size};
    VECTOR_RESERVE(arena, walk->sources, 2 * (size_t)count);
    for (uint32_t rank = 0; rank < count; rank++) {
        const Block *const block = graph_block(lowering->graph, lowering->layout.items[rank]);
        walk->visits[rank] = (Visit){.first_source = walk->sources.count};
        for (uint32_t i = 0; i < block->incoming_count; i++) {
            const Edge *const edge = block->incoming[i];
            const Placement *const from = &lowering->placements[edge->from];
            const bool is_handler =
                from->body_end != 0 && edge != graph_block(lowering->graph, edge->from)->edges;
            VECTOR_PUSH(arena, walk->sources,
                        (Source){from->rank, is_handler ? from->body_end : from->rank + 1});
        }
    }
    walk->visits[count] = (Visit){.first_source = walk->sources.count};
    return walk;
}

void live_walk_begin(LiveWalk *walk, BlockId block, uint32_t step) {
    const uint32_t rank = walk->lowering->placements[block].rank;
    walk->visits[rank].walk = ++walk->number;
    walk->visits[rank].end = step + 1;
    walk->visited[0] = rank;
    walk->visited_count = 1;
    walk->first_step = step;
}

bool live_walk_add_use(LiveWalk *walk, BlockId block, uint32_t step) {
    Visit *const visits = walk->visits;
    uint32_t *const visited = walk->visited;
    const uint32_t number = walk->number;
    const uint32_t home = walk->lowering->placements[block].rank;
    if (visits[home].walk == number) {
        visits[home].end = max_u32(visits[home].end, step);
        return true;
    }
    visits[home].walk = number;
    visits[home].end = step;
    uint32_t count = walk->visited_count;
    visited[count++] = home;
    int64_t work_left = walk->work_left < 0 ? SHORT_WALK - (int64_t)count : walk->work_left;
    const int64_t allowed = work_left;
    for (uint32_t next = count - 1; next < count && work_left >= 0; next++) {
        const Source *const end = walk->sources.items + visits[visited[next] + 1].first_source;
        for (const Source *source = walk->sources.items + visits[visited[next]].first_source;
             source != end && work_left >= 0; source++) {
            for (uint32_t rank = source->first; rank < source->end && --work_left >= 0; rank++) {
                visited[count] = rank;
                count += visits[rank].walk != number;
                visits[rank].walk = number;
                visits[rank].end = WHOLE_BLOCK;
            }
        }
    }
    walk->visited_count = count;
    walk->work_left -= allowed - work_left;
    return work_left >= 0;
}

// The block of the definition comes first in the layout, since it dominates the others.
RangeList live_walk_ranges(LiveWalk *walk) {
    const uint32_t *const starts = walk->lowering->start_steps;
    const Visit *const visits = walk->visits;
    const uint32_t number = walk->number;
    RangeList list = NO_RANGES;
    for (uint32_t i = 0; i < walk->visited_count; i++) {
        uint32_t rank = walk->visited[i];
        if (i != 0 && visits[rank - 1].walk == number && visits[rank - 1].end == WHOLE_BLOCK) {
            continue;
        }
        const uint32_t start = i == 0 ? walk->first_step : starts[rank];
        while (visits[rank].end == WHOLE_BLOCK && visits[rank + 1].walk == number) {
            rank++;
        }
        range_list_add(walk->lowering, &list, start, min_u32(visits[rank].end, starts[rank + 1]));
    }
    return list;
}

typedef struct Read {
    BlockId block;
    uint32_t step;
    uint32_t next; // Of the same value.
} Read;

typedef struct Definition {
    BlockId block; // Of the definition.
    uint32_t step;
    uint32_t first_use;
    bool leaves_block;
} Definition;

typedef struct LaidOutLoop {
    uint32_t start;
    uint32_t end;
    uint32_t parent;
    uint32_t outermost;
} LaidOutLoop;

typedef struct Survey {
    Lowering *lowering;
    const ValueType *demands; // By value; NULL without GC.
    Definition *definitions;  // By virtual register.
    VECTOR(Read) uses;
    VECTOR(LaidOutLoop) loops; // The first stands for the function.
    uint32_t *block_loops;     // By block: the innermost around its nodes.
} Survey;

static void define(Survey *survey, RegisterId id, ValueType type, BlockId block, uint32_t step) {
    Lowering *const lowering = survey->lowering;
    lowering->vregs[id] = (VirtualRegister){.type = type,
                                            .widest = type,
                                            .parent = id,
                                            .ranges = NO_INDEX,
                                            .tree = NO_INDEX,
                                            .parameter = NO_INDEX,
                                            .local = NO_INDEX};
    survey->definitions[id] = (Definition){block, step, NO_INDEX, false};
    VECTOR_PUSH(lowering->arena, lowering->held, id);
}

static void add_use(Survey *survey, RegisterId id, BlockId block, uint32_t step) {
    VECTOR_PUSH(survey->lowering->graph->temporary, survey->uses,
                (Read){block, step, survey->definitions[id].first_use});
    survey->definitions[id].first_use = survey->uses.count - 1;
    survey->definitions[id].leaves_block |=
        block != survey->definitions[id].block || step == WHOLE_BLOCK;
}

// A variable has a local to itself. For a parameter that stayed a variable, it is the parameter's.
static void define_variable(Survey *survey, VariableId variable) {
    const Graph *const graph = survey->lowering->graph;
    const RegisterId id = vreg_of_variable(survey->lowering, variable);
    define(survey, id, graph->variables.items[variable], NO_BLOCK, 0);
    if (variable < graph_block(graph, ENTRY_BLOCK)->parameters.count) {
        survey->lowering->vregs[id].parameter = variable;
    }
}

// A watched parameter keeps its local even if no step names it.
static void define_variables(Survey *survey) {
    Lowering *const lowering = survey->lowering;
    const Graph *const graph = lowering->graph;
    const RegisterId first = vreg_of_variable(lowering, 0);
    const BitSet seen = bit_set_make(graph->temporary, graph->variables.count);
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        if (subject_if(step, step.kind >= STEP_GET) >= first &&
            bit_set_add(seen, step.subject - first)) {
            define_variable(survey, step.subject - first);
        }
    }
    for (VariableId id = 0; graph->trace.is_watched != NULL && id < graph->variables.count; id++) {
        if (trace_watches(&graph->trace, id) && bit_set_add(seen, id)) {
            define_variable(survey, id);
        }
    }
}

static void define_result(Survey *survey, ValueId value, BlockId block, uint32_t step) {
    define(survey, value, graph_node(survey->lowering->graph, value)->type, block, step);
    if (survey->demands != NULL && survey->demands[value] != TYPE_NONE) {
        survey->lowering->vregs[value].widest = survey->demands[value];
    }
}

static void define_parameters(Survey *survey, BlockId id, uint32_t step) {
    Lowering *const lowering = survey->lowering;
    const ValueVector parameters = graph_block(lowering->graph, id)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const ValueId parameter = parameters.items[i];
        if (!parameter_is_stacked(&lowering->placements[id], i)) {
            define(survey, parameter, graph_node(lowering->graph, parameter)->type, id, step);
            lowering->vregs[parameter].parameter = id == ENTRY_BLOCK ? i : NO_INDEX;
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

// Returns the innermost loop that is open after the step, which opens or ends a construct.
static uint32_t track_loops(Survey *survey, uint32_t loop, uint32_t index) {
    const Step step = survey->lowering->steps.items[index];
    const Construct *const construct = lowering_construct(survey->lowering, step.subject);
    if (construct->opcode != OP_LOOP) {
        return loop;
    }
    if (step.kind == STEP_END) {
        survey->loops.items[loop].end = index;
        return survey->loops.items[loop].parent;
    }
    const uint32_t inner = survey->loops.count;
    const LaidOutLoop opened = {index + 1, 0, loop,
                                loop == 0 ? inner : survey->loops.items[loop].outermost};
    VECTOR_PUSH(survey->lowering->graph->temporary, survey->loops, opened);
    survey->block_loops[construct->block] = inner;
    return inner;
}

static void survey_steps(Survey *survey) {
    Lowering *const lowering = survey->lowering;
    const Graph *const graph = lowering->graph;
    BlockId block = ENTRY_BLOCK;
    bool is_resumed = false;
    uint32_t loop = 0;
    VECTOR_PUSH(graph->temporary, survey->loops, (LaidOutLoop){0});
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        if (step.kind >= STEP_GET) {
            if (step.subject >= graph->nodes.count) {
                continue;
            }
            if (step.kind == STEP_GET) {
                add_use(survey, step.subject, block, is_resumed ? WHOLE_BLOCK : i);
            } else {
                define_result(survey, step.subject, block, i);
            }
        } else if (step.kind == STEP_START) {
            block = step.subject;
            is_resumed = false;
            lowering->start_steps[lowering->placements[block].rank] = i;
            survey->block_loops[block] = loop;
            define_parameters(survey, block, i);
        } else if (step.kind == STEP_RESUME) {
            // With nothing laid out in between, the steps are still the block's own.
            is_resumed = step.subject != block;
            block = step.subject;
        } else if (step.kind < STEP_NODE) {
            loop = step.kind == STEP_OPEN || step.kind == STEP_END ? track_loops(survey, loop, i)
                                                                   : loop;
            if (lowering->placements[block].terminator_step == 0 && is_terminator(lowering, step)) {
                lowering->placements[block].terminator_step = i;
            }
        }
    }
    lowering->start_steps[lowering->layout.count] = lowering->steps.count;
}

// Returns how many are constants.
static uint32_t survey_arguments(Survey *survey) {
    uint32_t constant_count = 0;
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
                if (node_is_constant(graph_node(graph, argument))) {
                    constant_count++;
                } else {
                    add_use(survey, argument, block->incoming[e]->from, WHOLE_BLOCK);
                }
            }
        }
    }
    return constant_count;
}

static RangeList single_range(Lowering *lowering, uint32_t start, uint32_t end) {
    RangeList list = NO_RANGES;
    range_list_add(lowering, &list, start, end);
    return list;
}

// A value that is live in a loop, and defined before it, is live to the end of it.
static uint32_t extend_over_loops(const Survey *survey, uint32_t loop, uint32_t start,
                                  uint32_t end) {
    const LaidOutLoop *const loops = survey->loops.items;
    for (uint32_t depth = 0; loops[loop].start > start; loop = loops[loop].parent) {
        if (++depth == DEEPEST_SEARCH) {
            return loops[loops[loop].outermost].end;
        }
        end = loops[loop].end;
    }
    return end;
}

// One range from the definition to the last use, or the end of a loop around a use. That is safe
// for handlers too: each comes after its body, or leads back to the header of a loop around it.
static RangeList coarse_ranges(const Survey *survey, Definition definition) {
    Lowering *const lowering = survey->lowering;
    uint32_t end = definition.step + 1;
    for (uint32_t i = definition.first_use; i != NO_INDEX; i = survey->uses.items[i].next) {
        const Read use = survey->uses.items[i];
        const uint32_t rank = lowering->placements[use.block].rank;
        end = max_u32(end, min_u32(use.step, lowering->start_steps[rank + 1]));
        end = max_u32(
            end, extend_over_loops(survey, survey->block_loops[use.block], definition.step, 0));
    }
    return single_range(lowering, definition.step, end);
}

static RangeList find_ranges(Survey *survey, LiveWalk *walk, Definition definition) {
    Lowering *const lowering = survey->lowering;
    if (definition.block == NO_BLOCK) {
        return single_range(lowering, 0, lowering->steps.count);
    }
    // Most values never leave their block.
    if (definition.first_use != NO_INDEX && !definition.leaves_block) {
        return single_range(lowering, definition.step,
                            survey->uses.items[definition.first_use].step);
    }
    live_walk_begin(walk, definition.block, definition.step);
    for (uint32_t i = definition.first_use; i != NO_INDEX; i = survey->uses.items[i].next) {
        const Read use = survey->uses.items[i];
        if (!live_walk_add_use(walk, use.block, use.step)) {
            return coarse_ranges(survey, definition);
        }
    }
    return live_walk_ranges(walk);
}

LiveWalk *lowering_find_ranges(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    Arena *const arena = lowering->arena;
    const uint32_t block_count = lowering->layout.count;
    lowering->vreg_count = graph->nodes.count + graph->variables.count;
    lowering->vregs = ARENA_ARRAY(arena, VirtualRegister, lowering->vreg_count);
    lowering->vregs[0] = (VirtualRegister){.type = TYPE_NONE}; // For `subject_if`.
    lowering->start_steps = ARENA_ARRAY(arena, uint32_t, block_count + 1);
    VECTOR_RESERVE(arena, lowering->held, 8 + lowering->steps.count / 4);
    VECTOR_RESERVE(arena, lowering->ranges, 8 + lowering->steps.count / 2);

    const ArenaMark mark = arena_mark(graph->temporary);
    Survey survey = {.lowering = lowering,
                     .definitions = ARENA_ARRAY(graph->temporary, Definition, lowering->vreg_count),
                     .block_loops = ARENA_ARRAY(graph->temporary, uint32_t, graph->blocks.count)};
    if ((graph->module->used_features & FEATURE_GC) != 0) {
        survey.demands = graph_demands(graph, graph->temporary);
    }
    VECTOR_RESERVE(graph->temporary, survey.uses, lowering->steps.count / 2);
    define_variables(&survey);
    survey_steps(&survey);
    const uint32_t constant_count = survey_arguments(&survey);

    LiveWalk *const walk = live_walk_create(lowering, (int64_t)lowering->steps.count +
                                                          survey.uses.count + constant_count);
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        VirtualRegister *const vreg = &lowering->vregs[lowering->held.items[i]];
        const RangeList list =
            find_ranges(&survey, walk, survey.definitions[lowering->held.items[i]]);
        vreg->ranges = list.first;
        vreg->range_count = list.count;
    }
    arena_release(graph->temporary, mark);
    return walk;
}
