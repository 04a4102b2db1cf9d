#include "analysis/call_graph.h"

#include "analysis/cache.h"
#include "analysis/census.h"
#include "code/cursor.h"
#include "ir/effects.h"
#include "support/bits.h"

typedef struct Listing {
    const Module *module;
    Callees *callees;
    FunctionId **rooms; // By slice: enough for all its references.
} Listing;

static void list_callees(void *state, Worker *worker, uint32_t index) {
    const Listing *const listing = state;
    const Module *const module = listing->module;
    FunctionId *const last_callers =
        ARENA_ONES(&worker->scratch, FunctionId, module->functions.count);
    FunctionId *const last_type_callers =
        ARENA_ONES(&worker->scratch, FunctionId, module->types.count);
    IndexVector types = {0};
    FunctionId *next = listing->rooms[index];
    const Slice slice = slice_at(module, index);
    for (FunctionId id = slice.first; id < slice.end; id++) {
        const Function *const function = &module->functions.items[id];
        const Code *const body = &function->body;
        const FunctionId *const first = next;
        for (uint32_t i = 0; function_has_body(function) && i < body->reference_count; i++) {
            const Reference reference = body->references[i];
            if (reference_is(reference, USES_DIRECT_CALL) && last_callers[reference.id] != id) {
                last_callers[reference.id] = id;
                *next++ = reference.id;
            } else if (reference_is(reference, USES_INDIRECT_CALL) &&
                       last_type_callers[reference.id] != id) {
                last_type_callers[reference.id] = id;
                VECTOR_PUSH(&worker->scratch, types, reference.id);
            }
        }
        listing->callees[id] = (Callees){first, (uint32_t)(next - first), types.count};
        while (types.count != 0) {
            *next++ = VECTOR_POP(types);
        }
    }
}

typedef struct Visit {
    FunctionId function;
    uint32_t next_callee;
} Visit;

static IndexVector order_bottom_up(const Module *module, const Callees *callees, Arena *arena) {
    const uint32_t count = module->functions.count;
    const BitSet entered = bit_set_make(arena, count);
    for (FunctionId id = 0; id < count; id++) {
        if (!function_has_body(&module->functions.items[id])) {
            bit_set_add(entered, id);
        }
    }
    IndexVector order = {0};
    VECTOR_RESERVE(arena, order, count);
    VECTOR(Visit) path = {0};
    for (FunctionId root = 0; root < count; root++) {
        if (bit_set_add(entered, root)) {
            VECTOR_PUSH(arena, path, (Visit){root, 0});
        }
        while (path.count != 0) {
            Visit *const visit = &VECTOR_LAST(path);
            if (visit->next_callee == callees[visit->function].count) {
                order.items[order.count++] = VECTOR_POP(path).function;
                continue;
            }
            const FunctionId callee = callees[visit->function].items[visit->next_callee++];
            if (bit_set_add(entered, callee)) {
                VECTOR_PUSH(arena, path, (Visit){callee, 0});
            }
        }
    }
    return order;
}

static const void *build(const Module *module, Question question, Arena *arena, Arena *temporary) {
    (void)question;
    const uint32_t count = slice_count(module);
    Listing listing = {module, ARENA_ARRAY(arena, Callees, module->functions.count),
                       ARENA_ARRAY(temporary, FunctionId *, count)};
    for (uint32_t i = 0; i < count; i++) {
        size_t room = 0;
        const Slice slice = slice_at(module, i);
        for (FunctionId id = slice.first; id < slice.end; id++) {
            room += module->functions.items[id].body.reference_count;
        }
        listing.rooms[i] = ARENA_ARRAY(arena, FunctionId, room);
    }
    context_run(module->context, count, NULL, list_callees, &listing);
    const CallGraph graph = {listing.callees, order_bottom_up(module, listing.callees, arena)};
    return ARENA_COPY(arena, CallGraph, &graph, 1);
}

const CallGraph *call_graph_of(const Module *module) {
    return analysis_answer(module, QUESTION_CALL_GRAPH, build);
}

static const void *reverse(const Module *module, Question question, Arena *arena,
                           Arena *temporary) {
    (void)question;
    (void)temporary;
    const Callees *const callees = call_graph_of(module)->callees;
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    Callers *const callers = ARENA_ARRAY(arena, Callers, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        callers[id] = (Callers){ARENA_ARRAY(arena, FunctionId, mentions[id].count), 0};
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < callees[id].count; i++) {
            Callers *const list = &callers[callees[id].items[i]];
            list->items[list->count++] = id;
        }
    }
    return callers;
}

const Callers *callers_of(const Module *module) {
    return analysis_answer(module, QUESTION_CALLERS, reverse);
}

enum { ANYTHING = CALLS | ALLOCATES };

typedef struct Scan {
    const Module *module;
    Effects *effects; // By function.
} Scan;

// Those of its instructions, with no regard to direct calls.
static void add_own_effects(void *state, Worker *worker, FunctionId function) {
    const Scan *const scan = state;
    Cursor cursor = cursor_at_body(&scan->module->functions.items[function].body, &worker->failure);
    Effects effects = scan->effects[function];
    while (effects != ANYTHING && cursor_next(&cursor)) {
        const Instruction instruction = cursor.instruction;
        const Effects listed = instruction_table[instruction.opcode].traits & ANYTHING;
        if (instruction.opcode == OP_LOOP) {
            effects |= THROWS;
        } else if (listed != 0 && !instruction_names(instruction.opcode, SPACE_FUNCTION)) {
            effects |= (listed & CALLS) == CALLS
                           ? ANYTHING
                           : instruction_effects(scan->module, &instruction, listed);
        }
    }
    scan->effects[function] = effects;
}

// A callee that has no body, or closes a cycle, may do anything.
static void add_effects_of_callees(const Module *module, const CallGraph *graph, Effects *effects,
                                   Arena *arena) {
    const BitSet finished = bit_set_make(arena, module->functions.count);
    for (uint32_t i = 0; i < graph->bottom_up.count; i++) {
        const FunctionId id = graph->bottom_up.items[i];
        const Callees callees = graph->callees[id];
        for (uint32_t c = 0; effects[id] != ANYTHING && c < callees.count; c++) {
            const FunctionId callee = callees.items[c];
            effects[id] |= bit_set_has(finished, callee) ? effects[callee] : ANYTHING;
        }
        bit_set_add(finished, id);
    }
}

// The calls alone show that most code may do anything, and then it need not be read.
const Traits *callee_effects(const Module *module, Arena *arena) {
    const CallGraph *const graph = call_graph_of(module);
    Effects *const effects = ARENA_ARRAY(arena, Effects, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const bool is_plain =
            function_has_body(&module->functions.items[id]) && graph->callees[id].type_count == 0;
        effects[id] = is_plain ? 0 : ANYTHING;
    }
    add_effects_of_callees(module, graph, effects, arena);
    module_for_each_body(module, add_own_effects, &(Scan){module, effects});
    add_effects_of_callees(module, graph, effects, arena);
    return effects;
}
