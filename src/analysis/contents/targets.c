// The targets of indirect calls, once the network is solved. If traps never happen, a function
// that would trap on entry with a call's arguments is not among them.
#include "analysis/contents/network.h"

// How many functions one call may try its arguments on.
enum { MOST_CANDIDATES = 256 };

// The functions that cones hold, ordered by the rank of their types.
typedef struct Candidates {
    FunctionId *functions;
    uint32_t *starts; // By rank, and one more.
} Candidates;

static uint32_t rank_of(const Network *network, FunctionId function) {
    const TypeId type = module_function_type(network->module, function)->canonical;
    return hierarchy_place(&network->hierarchy, type)->rank;
}

static Candidates sort_candidates(const Network *network) {
    const uint32_t count = network->module->functions.count;
    const Candidates candidates = {
        ARENA_ARRAY(network->arena, FunctionId, count),
        ARENA_ZEROS(network->arena, uint32_t, network->hierarchy.count + 1)};
    for (FunctionId id = 0; id < count; id++) {
        if (bit_set_has(network->blurred, id)) {
            candidates.starts[rank_of(network, id)]++;
        }
    }
    for (uint32_t rank = 0; rank < network->hierarchy.count; rank++) {
        candidates.starts[rank + 1] += candidates.starts[rank];
    }
    for (FunctionId id = count; id-- > 0;) {
        if (bit_set_has(network->blurred, id)) {
            candidates.functions[--candidates.starts[rank_of(network, id)]] = id;
        }
    }
    return candidates;
}

static bool accepts(const Network *network, FunctionId function, const Call *call) {
    const Cell *const parameters = network_parameters(network, function);
    bool fits = !network->summaries[function].traps_on_entry;
    for (uint32_t i = 0; fits && i < call->argument_count; i++) {
        const Contents argument = call->arguments[i]->contents;
        fits = contents_filter(&network->hierarchy, argument, parameters[i].type).kind !=
               CONTENTS_NONE;
    }
    return fits;
}

// Returns false if several may be left.
static bool sift(const Network *network, const Candidates *candidates, const Call *call,
                 FunctionId *target) {
    const Hierarchy *const hierarchy = &network->hierarchy;
    const Contents cone = call->targets.contents;
    const HeapPlace *const place = hierarchy_place(hierarchy, type_heap(cone.type));
    const uint32_t first = candidates->starts[place->rank];
    for (uint32_t i = first; i < candidates->starts[place->rank + place->size]; i++) {
        const FunctionId function = candidates->functions[i];
        if (i - first == MOST_CANDIDATES) {
            return false;
        }
        if (contents_contain(hierarchy, cone,
                             network->functions[function][FUNCTION_REFERENCE].contents) &&
            accepts(network, function, call)) {
            if (*target != NO_INDEX) {
                return false;
            }
            *target = function;
        }
    }
    return true;
}

static bool may_miss(const Network *network, const Call *call) {
    if (network->assumptions.traps_never_happen) {
        return false;
    }
    if (call->position == NULL) {
        return type_is_nullable(call->callee->contents.type);
    }
    return call->position->contents.kind != CONTENTS_LITERAL ||
           network->table_images[call->table].entries == NULL;
}

static bool find_target(const Network *network, const Candidates *candidates, const Call *call,
                        FunctionId *target) {
    const Contents targets = call->targets.contents;
    const bool may_sift = network->assumptions.traps_never_happen;
    *target = NO_INDEX;
    if (targets.kind == CONTENTS_LITERAL) {
        const FunctionId only = (FunctionId)targets.value.low;
        *target = !may_sift || accepts(network, only, call) ? only : NO_INDEX;
        return true;
    }
    return targets.kind == CONTENTS_NONE ||
           (targets.kind == CONTENTS_CONE && may_sift && sift(network, candidates, call, target));
}

void targets_find(const Network *network, FunctionFacts *facts, Arena *arena) {
    const Candidates candidates = sort_candidates(network);
    for (FunctionId id = 0; id < network->module->functions.count; id++) {
        const Summary *const summary = &network->summaries[id];
        for (uint32_t i = 0; facts[id].is_reached && i < summary->calls.count; i++) {
            const Call *const call = summary->calls.items[i];
            CallFact fact = {.call = call->value, .may_miss = may_miss(network, call)};
            if (find_target(network, &candidates, call, &fact.target)) {
                VECTOR_PUSH(arena, facts[id].calls, fact);
            }
        }
    }
}
