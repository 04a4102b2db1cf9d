#include "analysis/census.h"

#include "analysis/cache.h"
#include "wasm/mentions.h"

// Each slice has a table of its own, and those are summed serially.
enum { MOST_SLICES = 8, LEAST_SLICE_SIZE = 1024 };

uint32_t slice_count(const Module *module) {
    return min_u32(1 + module->functions.count / LEAST_SLICE_SIZE, MOST_SLICES);
}

Slice slice_at(const Module *module, uint32_t index) {
    const uint64_t count = module->functions.count;
    return (Slice){(FunctionId)(count * index / slice_count(module)),
                   (FunctionId)(count * (index + 1) / slice_count(module))};
}

typedef struct Census {
    const Module *module;
    Space space;
    const BitSet *among;
    Mentions *tables;
    size_t table_size;
} Census;

static void count_slice(void *state, Worker *worker, uint32_t index) {
    (void)worker;
    const Census *const census = state;
    Mentions *const table =
        memset(census->tables + index * census->table_size, 0, census->table_size * sizeof *table);
    const Slice slice = slice_at(census->module, index);
    for (FunctionId id = slice.first; id < slice.end; id++) {
        const Function *const function = &census->module->functions.items[id];
        if (!function_has_body(function) ||
            (census->among != NULL && !bit_set_has(*census->among, id))) {
            continue;
        }
        for (uint32_t i = 0; i < function->body.reference_count; i++) {
            const Reference reference = function->body.references[i];
            if (reference_space(reference) == census->space) {
                table[reference.id].count++;
                table[reference.id].as_value +=
                    reference_is(reference, USES_VALUE_TYPE | 1 << USE_REF_FUNC);
            }
        }
    }
}

static void count_bodies(const Module *module, Space space, const BitSet *among, Mentions *totals,
                         Arena *temporary) {
    const size_t size = module_entity_count(module, space);
    const uint32_t count = slice_count(module);
    Mentions *const tables = ARENA_ARRAY(temporary, Mentions, size * count);
    context_run(module->context, count, NULL, count_slice,
                &(Census){module, space, among, tables, size});
    for (const Mentions *table = tables; table != tables + size * count; table += size) {
        for (size_t id = 0; id < size; id++) {
            totals[id].count += table[id].count;
            totals[id].as_value += table[id].as_value;
        }
    }
}

static const void *take(const Module *module, Question question, Arena *arena, Arena *temporary) {
    const Space space = (Space)(question - QUESTION_CENSUS);
    Mentions *const totals = ARENA_ZEROS(arena, Mentions, module_entity_count(module, space));
    count_bodies(module, space, NULL, totals, temporary);
    return totals;
}

const Mentions *census_of(const Module *module, Space space) {
    return analysis_answer(module, (Question)(QUESTION_CENSUS + (int)space), take);
}

const Mentions *census_among(const Module *module, Space space, BitSet bodies, Arena *arena) {
    Mentions *const totals = ARENA_ZEROS(arena, Mentions, module_entity_count(module, space));
    const ArenaMark mark = arena_mark(arena);
    count_bodies(module, space, &bodies, totals, arena);
    arena_release(arena, mark);
    return totals;
}

BitSet census_functions_in_use(const Module *module, Arena *arena) {
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    BitSet used = bit_set_make(arena, module->functions.count);
    module_visit_outside_code(module, collect_function, &used);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (mentions[id].count != 0) {
            bit_set_add(used, id);
        }
    }
    return used;
}

IndexVector census_used_functions(const Module *module, FunctionId first, Arena *arena) {
    const BitSet in_use = census_functions_in_use(module, arena);
    IndexVector used = {0};
    for (FunctionId id = first; id < module->functions.count; id++) {
        if (bit_set_has(in_use, id)) {
            VECTOR_PUSH(arena, used, id);
        }
    }
    return used;
}
