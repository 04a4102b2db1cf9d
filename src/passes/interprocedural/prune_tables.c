// Table pruning: takes a function out of a table if no indirect call has a type that it matches.
//
//     elem [$f, $g]  =>  elem [$f], if no `call_indirect` has the type of $g
//
// Every call through such a slot traps, and it still does if the slot is null or holds any other
// such function. So they leave the ends of a segment, and in its middle one stands for them all.
// Only tables that are used for nothing but indirect calls are concerned. The host's calls count
// too, where the user says what they are.
#include "analysis/host_calls.h"
#include "analysis/tables.h"
#include "code/entities.h"
#include "code/expression.h"
#include "passes/registry.h"
#include "support/bits.h"

// By canonical id: the types of the functions that some indirect call may reach.
static BitSet callable_types(const Module *module, HostCalls host, Arena *arena) {
    const DefinedType *const types = module->types.items;
    const BitSet callable =
        host.types.words != NULL ? host.types : bit_set_make(arena, module->types.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        for (uint32_t i = 0; function_has_body(function) && i < function->body.reference_count;
             i++) {
            const Reference type = function->body.references[i];
            if (reference_is(type, USES_TABLE_CALL_TYPE)) {
                bit_set_add(callable, types[type.id].canonical);
            }
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        if (types[id].supertype != NO_INDEX &&
            bit_set_has(callable, types[types[id].supertype].canonical)) {
            bit_set_add(callable, types[id].canonical);
        }
    }
    return callable;
}

// An import may really have a subtype, unless its type is final.
static bool is_uncallable(const Module *module, BitSet callable, ElementItem item) {
    if (item.expression != NULL) {
        return false;
    }
    const DefinedType *const type = module_function_type(module, item.function);
    return !bit_set_has(callable, type->canonical) &&
           (type->is_final || !module->functions.items[item.function].entity.imported);
}

// For the only active segment of a table that starts out null, and in which the host cannot
// take a null for a free slot.
static void trim_segment(Module *module, BitSet callable, ElementSegment *segment) {
    const uint64_t room = module->tables.items[segment->table].limits.minimum;
    uint64_t start;
    if (!expression_places_within(module, &segment->offset, segment->items.count, room, &start)) {
        return;
    }
    while (segment->items.count != 0 &&
           is_uncallable(module, callable, VECTOR_LAST(segment->items))) {
        segment->items.count--;
    }
    uint32_t skipped = 0;
    while (skipped < segment->items.count &&
           is_uncallable(module, callable, segment->items.items[skipped])) {
        skipped++;
    }
    if (skipped != 0) {
        segment->items.items += skipped;
        segment->items.count -= skipped;
        segment->items.capacity -= skipped;
        const ValueType type = module->tables.items[segment->table].limits.address_type;
        segment->offset = constant_expression(module, INTEGER(type, start + skipped));
    }
}

static void share_stand_in(const Module *module, BitSet callable, const ElementSegment *segment) {
    FunctionId stand_in = NO_INDEX;
    for (uint32_t i = 0; i < segment->items.count; i++) {
        ElementItem *const item = &segment->items.items[i];
        if (is_uncallable(module, callable, *item)) {
            stand_in = stand_in == NO_INDEX ? item->function : stand_in;
            item->function = stand_in;
        }
    }
}

static bool is_active(const ElementSegment *segment) {
    return segment->mode == SEGMENT_ACTIVE && !segment->entity.removed;
}

static void prune_tables(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    const HostCalls host = host_calls_find(module, run->options->host_table_calls, arena);
    const BitSet only_called = call_only_tables(module, host, arena);
    const TableUsage *const usage = table_usage_of(module);
    uint32_t *const segment_counts = ARENA_ZEROS(arena, uint32_t, module->tables.count);
    IndexVector hidden = {0};
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (is_active(segment) && bit_set_has(only_called, segment->table)) {
            segment_counts[segment->table]++;
            VECTOR_PUSH(arena, hidden, id);
        }
    }
    if (hidden.count == 0) {
        return;
    }
    const BitSet callable = callable_types(module, host, arena);
    for (uint32_t i = 0; i < hidden.count && pass_may_rewrite(run); i++) {
        ElementSegment *const segment = &module->elements.items[hidden.items[i]];
        if (segment_counts[segment->table] == 1 && !usage[segment->table].is_shared &&
            module->tables.items[segment->table].initializer.bytes.size == 0) {
            trim_segment(module, callable, segment);
        }
        share_stand_in(module, callable, segment);
    }
}

const Pass prune_tables_pass = {
    .name = "prune-tables",
    .summary = "Remove table entries that no indirect call has the type for",
    .run_module = prune_tables,
};
