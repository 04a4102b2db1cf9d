// Memories and tables become active segments again. One that did not change keeps those it has.
#include <stdlib.h>

#include "analysis/census.h"
#include "binary/encode.h"
#include "eval/memory.h"
#include "passes/constructors/snapshot.h"
#include "support/bits.h"
#include "support/span.h"

static bool memory_has_changed(const MemoryInstance *memory) {
    for (uint32_t i = 0; i < memory->chunks.count; i++) {
        if (memory->chunks.items[i] != NULL && memory->chunks.items[i]->has_changed) {
            return true;
        }
    }
    return false;
}

// Memory packing will cut out the zeros within the range.
static void add_range(const Snapshot *snapshot, MemoryId id, uint64_t start, uint64_t end) {
    const MemoryInstance *const memory = snapshot->instance->memories[id];
    if (start >= end) {
        return;
    }
    size_t size = (size_t)(end - start);
    uint8_t *bytes = arena_allocate(snapshot->module->arena, size);
    memory_read(memory, start, bytes, size);
    for (; size != 0 && bytes[0] == 0; size--) {
        bytes++;
        start++;
    }
    while (size != 0 && bytes[size - 1] == 0) {
        size--;
    }
    if (size != 0) {
        const Code offset = snapshot_expression(snapshot, memory->definition->limits.address_type,
                                                (Value){start, 0});
        snapshot_add_data(snapshot, (DataSegment){.mode = SEGMENT_ACTIVE,
                                                  .memory = id,
                                                  .offset = offset,
                                                  .bytes = {bytes, size}});
    }
}

static int compare_starts(const void *left, const void *right) {
    const Span *const a = left;
    const Span *const b = right;
    return (a->start > b->start) - (a->start < b->start);
}

// Adds segments for what the memory holds outside those that it has kept.
static void add_memory_contents(const Snapshot *snapshot, MemoryId id, Spans kept) {
    const MemoryInstance *const memory = snapshot->instance->memories[id];
    VECTOR_PUSH(snapshot->scratch, kept, (Span){UINT64_MAX, UINT64_MAX});
    qsort(kept.items, kept.count, sizeof(Span), compare_starts);
    const Span *next = kept.items;
    uint64_t done = 0;
    for (uint64_t first = 0, end = 0; first < memory->chunks.count; first = end + 1) {
        for (end = first; memory_chunk(memory, end) != NULL;) {
            end++;
        }
        const uint64_t limit = end * MEMORY_CHUNK_SIZE;
        done = done > first * MEMORY_CHUNK_SIZE ? done : first * MEMORY_CHUNK_SIZE;
        for (; next->start < limit; next++) {
            add_range(snapshot, id, done, next->start);
            done = done > next->end ? done : next->end;
        }
        add_range(snapshot, id, done, limit);
    }
}

// Gives an active segment what its place holds now, and returns that place.
static Span refresh_segment(const Snapshot *snapshot, DataId id) {
    DataSegment *const segment = &snapshot->module->data.items[id];
    const uint64_t start = snapshot->instance->data_addresses[id];
    uint8_t *const bytes = arena_allocate(snapshot->module->arena, segment->bytes.size);
    memory_read(snapshot->instance->memories[segment->memory], start, bytes, segment->bytes.size);
    segment->bytes.data = bytes;
    return (Span){start, start + segment->bytes.size};
}

// An active segment with a name keeps its place, since tools look for it there. So does one that
// code names: a passive one would need bulk memory.
void snapshot_write_memories(const Snapshot *snapshot) {
    Module *const module = snapshot->module;
    const Instance *const instance = snapshot->instance;
    bool *const is_rewritten = ARENA_ARRAY(snapshot->scratch, bool, module->memories.count);
    for (MemoryId id = 0; id < module->memories.count; id++) {
        is_rewritten[id] =
            !instance->memories[id]->is_unknown && memory_has_changed(instance->memories[id]);
    }
    const Mentions *const mentions = census_of(module, SPACE_DATA);
    Spans *const kept = ARENA_ZEROS(snapshot->scratch, Spans, module->memories.count);
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        const bool is_active = segment->mode == SEGMENT_ACTIVE;
        if (segment->entity.removed ||
            (is_active ? !is_rewritten[segment->memory] : instance->data[id].size != 0)) {
            continue;
        }
        if (is_active && (segment->entity.name.data != NULL || mentions[id].count != 0)) {
            const Span place = refresh_segment(snapshot, id);
            VECTOR_PUSH(snapshot->scratch, kept[segment->memory], place);
        } else {
            *segment = (DataSegment){.entity = segment->entity, .mode = SEGMENT_PASSIVE};
            segment->entity.removed |= mentions[id].count == 0;
        }
    }
    for (MemoryId id = 0; id < module->memories.count; id++) {
        module->memories.items[id].limits.minimum = memory_pages(instance->memories[id]);
        if (is_rewritten[id]) {
            add_memory_contents(snapshot, id, kept[id]);
        }
    }
}

static ElementItem element_item(const Snapshot *snapshot, ValueType type, Handle handle) {
    if (handle_kind(handle) == HANDLE_FUNCTION) {
        return (ElementItem){.function = store_function(snapshot->instance->store, handle)->id};
    }
    const Code code = snapshot_expression(snapshot, type, (Value){handle, 0});
    return (ElementItem){NO_INDEX, ARENA_COPY(snapshot->module->arena, Code, &code, 1)};
}

// Objects must come from their globals, or they would be made twice.
static bool table_needs_rewriting(const TableInstance *table) {
    bool holds_object = false;
    for (uint32_t i = 0; i < table->elements.count; i++) {
        holds_object |= handle_kind(table->elements.items[i]) == HANDLE_OBJECT;
    }
    return !table->is_unknown && (table->change_count != 0 || holds_object);
}

static bool needs_segment(const TableInstance *table, uint32_t slot) {
    const Handle handle = table->elements.items[slot];
    return handle != table->initial_element || handle_kind(handle) == HANDLE_OBJECT;
}

// The first segment gets the name.
static void add_table_contents(const Snapshot *snapshot, TableId id, Bytes name) {
    Module *const module = snapshot->module;
    const TableInstance *const table = snapshot->instance->tables[id];
    const ValueType type = module->tables.items[id].element_type;
    module->tables.items[id].limits.minimum = table->elements.count;
    for (uint32_t slot = 0; slot < table->elements.count; slot++) {
        if (!needs_segment(table, slot)) {
            continue;
        }
        if (slot == 0 || !needs_segment(table, slot - 1)) {
            const Code offset =
                snapshot_expression(snapshot, table->limits.address_type, (Value){slot, 0});
            VECTOR_PUSH(module->arena, module->elements,
                        (ElementSegment){.entity.name = name,
                                         .mode = SEGMENT_ACTIVE,
                                         .type = type,
                                         .table = id,
                                         .offset = offset});
            name = (Bytes){0};
        }
        const ElementItem item = element_item(snapshot, type, table->elements.items[slot]);
        VECTOR_PUSH(module->arena, VECTOR_LAST(module->elements).items, item);
    }
}

// An item that could not be known is null in the instance, and so stays as it is.
static void write_passive_elements(const Snapshot *snapshot, ElementSegment *segment,
                                   ElementInstance state) {
    segment->items.count = state.count;
    for (uint32_t i = 0; i < state.count; i++) {
        if (handle_kind(state.items[i]) == HANDLE_OBJECT) {
            segment->items.items[i] = element_item(snapshot, segment->type, state.items[i]);
        }
    }
}

void snapshot_write_tables(const Snapshot *snapshot) {
    Module *const module = snapshot->module;
    bool *const is_rewritten = ARENA_ARRAY(snapshot->scratch, bool, module->tables.count);
    for (TableId id = 0; id < module->tables.count; id++) {
        is_rewritten[id] = table_needs_rewriting(snapshot->instance->tables[id]);
    }
    const Mentions *const mentions = census_of(module, SPACE_ELEMENT);
    Bytes *const names = ARENA_ZEROS(snapshot->scratch, Bytes, module->tables.count);
    for (ElementId id = 0; id < module->elements.count; id++) {
        ElementSegment *const segment = &module->elements.items[id];
        if (segment->mode == SEGMENT_PASSIVE) {
            write_passive_elements(snapshot, segment, snapshot->instance->elements[id]);
        } else if (segment->mode == SEGMENT_ACTIVE && is_rewritten[segment->table]) {
            // If code names it, it stays active, since a passive one would need bulk memory.
            segment->items.count = 0;
            segment->entity.removed |= mentions[id].count == 0;
            if (segment->entity.removed && names[segment->table].data == NULL) {
                names[segment->table] = segment->entity.name;
            }
        }
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        if (is_rewritten[id]) {
            add_table_contents(snapshot, id, names[id]);
        }
    }
}
