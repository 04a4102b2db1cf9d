// The targets of indirect calls. If traps never happen, a function that would trap on entry with a
// call's arguments is not among them, and the arguments are only what the others let in.
#include "analysis/contents/network.h"
#include "analysis/exposure.h"
#include "support/budget.h"

// How many functions one call may try its arguments on.
enum { MOST_CANDIDATES = BUDGET(256, 2) };

static uint32_t rank_of(const Network *network, FunctionId function) {
    const TypeId type = module_function_type(network->module, function)->canonical;
    return hierarchy_place(&network->hierarchy, type)->rank;
}

static Candidates sort_candidates(const Network *network, BitSet functions) {
    const uint32_t count = network->module->functions.count;
    const Candidates candidates = {
        ARENA_ARRAY(network->arena, FunctionId, count),
        ARENA_ZEROS(network->arena, uint32_t, network->hierarchy.count + 1)};
    for (FunctionId id = 0; id < count; id++) {
        if (bit_set_has(functions, id)) {
            candidates.starts[rank_of(network, id)]++;
        }
    }
    for (uint32_t rank = 0; rank < network->hierarchy.count; rank++) {
        candidates.starts[rank + 1] += candidates.starts[rank];
    }
    for (FunctionId id = count; id-- > 0;) {
        if (bit_set_has(functions, id)) {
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
        const ValueType type = parameters[i].type;
        fits = !type_is_reference(type) ||
               contents_filter(&network->hierarchy, argument, type).kind != CONTENTS_NONE;
    }
    return fits;
}

// A stretch of some candidates.
typedef struct FunctionSpan {
    const FunctionId *first;
    const FunctionId *end;
} FunctionSpan;

// Those whose types are at or below the tip of the cone.
static FunctionSpan candidates_below(const Network *network, const Candidates *candidates,
                                     Contents cone) {
    const HeapPlace *const place = hierarchy_place(&network->hierarchy, type_heap(cone.type));
    return (FunctionSpan){candidates->functions + candidates->starts[place->rank],
                          candidates->functions + candidates->starts[place->rank + place->size]};
}

static bool is_target(const Network *network, FunctionId function, const Call *call) {
    return contents_contain(&network->hierarchy, call->targets.contents,
                            network->functions[function][FUNCTION_REFERENCE].contents) &&
           accepts(network, function, call);
}

// While the network is solved

// Adds to `admitted` the part of each argument that these parameters accept; all of it if they are
// NULL. Returns whether every argument is now admitted whole.
static bool admit(Network *network, Call *call, const Cell *parameters) {
    bool is_complete = true;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        Cell *const admitted = &call->admitted[i];
        if (admitted->type != TYPE_NONE) {
            const Contents argument = call->arguments[i]->contents;
            const ValueType type = parameters != NULL ? parameters[i].type : admitted->type;
            network_pour(network, admitted, contents_filter(&network->hierarchy, argument, type));
            is_complete &= contents_equal(admitted->contents, argument);
        }
    }
    return is_complete;
}

// No rule runs when one more function comes into a cone, so all that ever could are tried.
void targets_admit(Network *network, Call *call) {
    const Contents targets = call->targets.contents;
    const FunctionId only = (FunctionId)targets.value.low;
    FunctionSpan span = {&only, &only + (targets.kind == CONTENTS_LITERAL)};
    if (targets.kind == CONTENTS_CONE) {
        if (network->referenced.starts == NULL) {
            network->referenced =
                sort_candidates(network, referenced_functions(network->module, network->arena));
        }
        span = candidates_below(network, &network->referenced, targets);
    }
    if (targets.kind == CONTENTS_MANY || span.end - span.first > MOST_CANDIDATES) {
        admit(network, call, NULL);
        return;
    }
    for (const FunctionId *function = span.first; function != span.end; function++) {
        if (is_target(network, *function, call) &&
            admit(network, call, network_parameters(network, *function))) {
            return;
        }
    }
}

// Once it is solved

// Finds the one candidate that the call can reach, if any. Returns false if there may be several.
static bool sift(const Network *network, const Candidates *candidates, const Call *call,
                 FunctionId *target) {
    const FunctionSpan span = candidates_below(network, candidates, call->targets.contents);
    for (const FunctionId *function = span.first; function != span.end; function++) {
        if (function - span.first == MOST_CANDIDATES) {
            return false;
        }
        if (is_target(network, *function, call)) {
            if (*target != NO_INDEX) {
                return false;
            }
            *target = *function;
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
           network->table_images[call->table] == NULL;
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

Candidates targets_callable(const Network *network) {
    return sort_candidates(network, network->blurred);
}

void targets_find(const Network *network, const Candidates *callable, const Summary *summary,
                  FunctionFacts *facts, Arena *arena) {
    for (uint32_t i = 0; i < summary->calls.count; i++) {
        const Call *const call = summary->calls.items[i];
        CallFact fact = {.call = call->value, .may_miss = may_miss(network, call)};
        if (find_target(network, callable, call, &fact.target)) {
            VECTOR_PUSH(arena, facts->calls, fact);
        }
    }
}
