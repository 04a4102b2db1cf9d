// Carries a graph's trace over to its code: where each step came from, and what each local holds.
#include "backend/lowering.h"

// Origins

static Origin construct_origin(const Lowering *lowering, ConstructId id) {
    const Construct *const construct = lowering_construct(lowering, id);
    return construct->opcode == OP_BLOCK || construct->opcode == OP_LOOP
               ? NO_ORIGIN
               : branch_origin(lowering, construct->block, construct->first_edge);
}

// Whether it only fetches an operand, and so belongs to the next step that does more.
static bool is_fetch(const Lowering *lowering, Step step) {
    return step.kind == STEP_GET ||
           (step.kind == STEP_NODE && node_is_constant(graph_node(lowering->graph, step.subject)));
}

// The origin of each step. One that disposes of a result belongs to the step that made it.
static const Origin *find_origins(const Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    Origin *const origins = ARENA_ARRAY(graph->temporary, Origin, lowering->steps.count);
    const Origin *next_branch = lowering->branch_origins.items;
    uint32_t writes_left = lowering->write_origins.count;
    Origin maker = NO_ORIGIN;
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        const bool writes_variable = step.kind >= STEP_SET && step.subject >= graph->nodes.count;
        Origin origin = NO_ORIGIN;
        if (step.kind == STEP_NODE) {
            origin = graph_origin(graph, step.subject);
        } else if (step.kind == STEP_OPEN) {
            origin = construct_origin(lowering, step.subject);
        } else if (step.kind == STEP_BRANCH) {
            origin = branch_origin(lowering, step.subject, 0);
        } else if (step.kind == STEP_BR || step.kind == STEP_BR_IF) {
            origin = *next_branch++;
        } else if (writes_variable &&
                   trace_watches(&graph->trace, step.subject - graph->nodes.count)) {
            origin = lowering->write_origins.items[--writes_left];
        } else if (step.kind >= STEP_OPCODE) {
            origin = maker;
        }
        origins[i] = origin;
        maker = step.kind < STEP_NODE || writes_variable ? NO_ORIGIN : origin;
    }
    Origin user = NO_ORIGIN;
    for (uint32_t i = lowering->steps.count; i-- > 0;) {
        if (is_fetch(lowering, lowering->steps.items[i])) {
            origins[i] = user;
        }
        user = origins[i] & ~ORIGIN_INVERTED;
    }
    return origins;
}

static const WatchedLocal *follow_watched(const Lowering *lowering, Arena *arena) {
    const Provenance *const old = lowering->graph->trace.provenance;
    WatchedLocal *const watched = ARENA_COPY(arena, WatchedLocal, old->watched, old->watched_count);
    for (uint32_t i = 0; i < old->watched_count; i++) {
        const bool is_left = trace_watches(&lowering->graph->trace, watched[i].index);
        watched[i].index = is_left
                               ? lowering->vregs[vreg_of_variable(lowering, watched[i].index)].local
                               : NO_INDEX;
    }
    return watched;
}

const Provenance *lowering_provenance(const Lowering *lowering, const uint32_t *offsets,
                                      Arena *arena) {
    const Origin *const origins = find_origins(lowering);
    const uint32_t step_count = lowering->steps.count;
    Landmark *const landmarks = ARENA_ARRAY(lowering->graph->temporary, Landmark, step_count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i <= step_count; i++) {
        const Origin origin = i < step_count ? origins[i] : lowering->graph->trace.end;
        if (origin != (count != 0 ? landmarks[count - 1].origin : NO_ORIGIN)) {
            landmarks[count++] = (Landmark){offsets[i], origin};
        }
    }
    const Provenance provenance = {ARENA_COPY(arena, Landmark, landmarks, count), count,
                                   lowering->graph->trace.provenance->watched_count,
                                   follow_watched(lowering, arena)};
    return ARENA_COPY(arena, Provenance, &provenance, 1);
}

// Names

// For each local: one more than the old local that all its contents had, or else 0.
static const uint32_t *find_old_locals(const Lowering *lowering, uint32_t count) {
    const Graph *const graph = lowering->graph;
    uint32_t *const olds = ARENA_ONES(graph->temporary, uint32_t, count);
    for (uint32_t i = 0; i < lowering->held.count; i++) {
        const RegisterId id = lowering->held.items[i];
        const uint32_t local = lowering->vregs[vreg_web(lowering, id)].local;
        const uint32_t old = id < graph->nodes.count ? trace_lookup(&graph->trace.locals, id)
                                                     : id - graph->nodes.count + 1;
        if (local != NO_INDEX) {
            olds[local] = olds[local] == NO_INDEX || olds[local] == old ? old : 0;
        }
    }
    return olds;
}

InnerNames lowering_local_names(const Lowering *lowering, Arena *arena) {
    const Graph *const graph = lowering->graph;
    const InnerNames names = graph->trace.local_names;
    const uint32_t parameter_count = graph_block(graph, ENTRY_BLOCK)->parameters.count;
    const uint32_t count = parameter_count + lowering->locals.count;
    const uint32_t *const olds = find_old_locals(lowering, count);
    // By old local: its name, until a new local has taken it.
    uint32_t *const spare = ARENA_ONES(graph->temporary, uint32_t, graph->trace.local_count);
    for (uint32_t i = 0; i < names.count && names.items[i].index < graph->trace.local_count; i++) {
        spare[names.items[i].index] = i;
    }
    InnerName *const items = ARENA_ARRAY(arena, InnerName, names.count);
    uint32_t kept = 0;
    for (uint32_t local = 0; local < count; local++) {
        const uint32_t old = local < parameter_count ? local : olds[local] - 1;
        if (old < graph->trace.local_count && spare[old] != NO_INDEX) {
            items[kept++] = (InnerName){local, names.items[spare[old]].name};
            spare[old] = NO_INDEX;
        }
    }
    return (InnerNames){items, kept};
}
