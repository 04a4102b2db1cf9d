#include "analysis/census.h"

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

enum {
    UNUSUAL = 1 << USE_SIGNED_TYPE | 1 << USE_REF_FUNC | 1 << USE_TABLE_READ | 1 << USE_TABLE_WRITE
};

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
                table[reference.id].unusual += reference_is(reference, UNUSUAL);
            }
        }
    }
}

Mentions *census_take(const Module *module, Space space, const BitSet *among, Arena *arena) {
    const size_t size = module_entity_count(module, space);
    const uint32_t count = slice_count(module);
    Mentions *const totals = ARENA_ARRAY(arena, Mentions, size * count);
    context_run(module->context, count, NULL, count_slice,
                &(Census){module, space, among, totals, size});
    for (const Mentions *table = totals + size; table != totals + size * count; table += size) {
        for (size_t id = 0; id < size; id++) {
            totals[id].count += table[id].count;
            totals[id].unusual += table[id].unusual;
        }
    }
    return totals;
}
