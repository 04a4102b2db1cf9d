#include "analysis/tables.h"

#include "analysis/cache.h"
#include "analysis/census.h"
#include "analysis/exposure.h"
#include "code/expression.h"

// The images may have this many slots more than the segments fill.
enum { MOST_GAPS = 1 << 20 };

typedef struct Search {
    const Module *module;
    atomic_uint_least32_t *uses; // By table: a UseSet.
} Search;

static void search_slice(void *state, Worker *worker, uint32_t index) {
    (void)worker;
    const Search *const search = state;
    const Slice slice = slice_at(search->module, index);
    for (FunctionId id = slice.first; id < slice.end; id++) {
        const Function *const function = &search->module->functions.items[id];
        for (uint32_t i = 0; function_has_body(function) && i < function->body.reference_count;
             i++) {
            const Reference table = function->body.references[i];
            if (reference_is(table, 1 << USE_TABLE_READ | 1 << USE_TABLE_WRITE)) {
                atomic_fetch_or(&search->uses[table.id], 1U << table.use);
            }
        }
    }
}

// What code does with a shared table makes no difference unless a pass is promised that the host
// leaves it alone, but finding out is cheap.
static const void *find_usage(const Module *module, Question question, Arena *arena,
                              Arena *temporary) {
    (void)question;
    Search search = {module, ARENA_ZEROS(temporary, atomic_uint_least32_t, module->tables.count)};
    if (module->tables.count != 0 && code_handles_references(module)) {
        context_run(module->context, slice_count(module), NULL, search_slice, &search);
    }
    const BitSet shared = shared_entities(module, SPACE_TABLE, temporary);
    TableUsage *const usage = ARENA_ARRAY(arena, TableUsage, module->tables.count);
    for (TableId id = 0; id < module->tables.count; id++) {
        usage[id] =
            (TableUsage){bit_set_has(shared, id), (search.uses[id] >> USE_TABLE_READ & 1) != 0,
                         (search.uses[id] >> USE_TABLE_WRITE & 1) != 0};
    }
    return usage;
}

const TableUsage *table_usage_of(const Module *module) {
    return analysis_answer(module, QUESTION_TABLE_USAGE, find_usage);
}

static FunctionId value_of(const Code *expression, Failure *failure) {
    const Instruction value = expression_sole_instruction(expression, failure);
    if (value.opcode == OP_REF_FUNC) {
        return value.index;
    }
    return value.opcode == OP_REF_NULL ? SLOT_NULL : SLOT_UNKNOWN;
}

static TableImage blank_image(const Table *table, Failure *failure) {
    FunctionId rest = table->entity.imported ? SLOT_UNKNOWN : SLOT_NULL;
    if (table->initializer.bytes.size != 0) {
        rest = value_of(&table->initializer, failure);
    }
    return (TableImage){
        .rest = rest, .size = table->limits.minimum, .is_exact = rest != SLOT_UNKNOWN};
}

static void apply_segment(TableImage *image, const ElementSegment *segment, uint32_t start,
                          Arena *arena) {
    const uint32_t end = start + segment->items.count;
    if (end > image->count) {
        const uint64_t doubled = 2 * (uint64_t)image->count;
        const uint32_t count =
            max_u32(end, (uint32_t)(doubled < image->size ? doubled : image->size));
        FunctionId *const slots = ARENA_ARRAY(arena, FunctionId, count);
        for (uint32_t i = 0; i < count; i++) {
            slots[i] = table_image_slot(image, i);
        }
        image->slots = slots;
        image->count = count;
    }
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        image->slots[start + i] =
            item.expression != NULL ? value_of(item.expression, arena->failure) : item.function;
        image->is_exact &= image->slots[start + i] != SLOT_UNKNOWN;
    }
}

// A segment that does not fit ends the instantiation. Functions that are in an imported table by
// then can still be called, and find the later segments missing.
static const void *find_images(const Module *module, Question question, Arena *arena,
                               Arena *temporary) {
    (void)question;
    TableImage *const images = ARENA_ARRAY(arena, TableImage, module->tables.count);
    for (TableId id = 0; id < module->tables.count; id++) {
        images[id] = blank_image(&module->tables.items[id], arena->failure);
    }
    const BitSet lost = bit_set_make(temporary, module->tables.count);
    uint64_t gaps_left = MOST_GAPS;
    bool has_escaped = false;
    bool may_have_stopped = false;
    for (uint32_t position = 0; position < module->elements.count; position++) {
        const ElementSegment *const segment =
            &module->elements.items[module_id_at(module, SPACE_ELEMENT, position)];
        if (segment->entity.removed || segment->mode != SEGMENT_ACTIVE) {
            continue;
        }
        const Table *const table = &module->tables.items[segment->table];
        TableImage *const image = &images[segment->table];
        uint64_t start = 0;
        const bool fits = expression_places_within(module, &segment->offset, segment->items.count,
                                                   table->limits.minimum, &start);
        may_have_stopped |= has_escaped && !fits;
        has_escaped |= table->entity.imported;
        const uint64_t gap = start > image->count ? start - image->count : 0;
        if (!fits || may_have_stopped || gap > gaps_left || bit_set_has(lost, segment->table)) {
            bit_set_add(lost, segment->table);
            *image = (TableImage){.rest = SLOT_UNKNOWN};
        } else {
            gaps_left -= gap;
            apply_segment(image, segment, (uint32_t)start, arena);
        }
    }
    return images;
}

const TableImage *table_images_of(const Module *module) {
    return analysis_answer(module, QUESTION_TABLE_IMAGES, find_images);
}
