// Data filtering: stores tables in a form that compresses better, which a start function undoes.
// See docs/reference/passes/layout.md.
//
//     (data 1000 1003 1006 1009)  =>  (data 1000 3 3 3), with all low bytes before all high ones
#include "code/expression.h"
#include "passes/layout/memory/filters/filters.h"
#include "passes/layout/memory/image.h"
#include "passes/registry.h"

// If a segment does not fit, the start function never runs. An imported memory or table would then
// let the host at the filtered data, and a segment at an unknown place may lie over it.
static bool segments_all_fit(const Module *module) {
    bool fit = true;
    uint64_t start;
    for (ElementId id = 0; fit && id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        fit = segment->entity.removed || segment->mode != SEGMENT_ACTIVE ||
              expression_places_within(module, &segment->offset, segment->items.count,
                                       module->tables.items[segment->table].limits.minimum, &start);
    }
    for (DataId id = 0; fit && id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        fit = segment->entity.removed || segment->mode != SEGMENT_ACTIVE ||
              expression_places_within(module, &segment->offset, segment->bytes.size,
                                       memory_least_size(&module->memories.items[segment->memory]),
                                       &start);
    }
    return fit;
}

// The decoder counts in 32 bits.
static uint64_t within_reach(uint64_t address) {
    return address < INT32_MAX ? address : INT32_MAX;
}

// The longest run of addresses that no segment writes.
static Span find_scratch(const Image *image, const Memory *memory) {
    Span longest = {0, 0};
    uint64_t start = 0;
    for (uint32_t i = 0; i <= image->extents.count; i++) {
        const Extent *const next = i < image->extents.count ? &image->extents.items[i] : NULL;
        const uint64_t end = within_reach(next != NULL ? next->address : memory_least_size(memory));
        longest = end - start > longest.end - longest.start ? (Span){start, end} : longest;
        start = next != NULL ? within_reach(extent_end(next)) : end;
    }
    return longest;
}

// Emscripten reads its scripts from the file, at the addresses that exports such as these give. The
// linker puts them after the program's own data. Returns where the first is.
static uint64_t find_scripts(const Module *module) {
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        uint64_t address = 0;
        if (export->space != SPACE_GLOBAL || module->globals.items[export->id].entity.imported ||
            !(bytes_start_with(export->name, "__start_em_") ||
              bytes_start_with(export->name, "__em_"))) {
            continue;
        }
        expression_gives_integer(module, &module->globals.items[export->id].initializer, &address,
                                 module->arena->failure);
        lowest = address < lowest ? address : lowest;
    }
    return lowest;
}

// The part below `limit`, if the extent may be filtered. One that is not a segment's own bytes is
// where several overlap.
static Bytes filterable_part(const Module *module, const Extent *extent, uint64_t limit) {
    const DataSegment *const segment = &module->data.items[extent->source];
    if (segment->bytes.data != extent->bytes.data || segment_is_for_tools(segment) ||
        extent->address >= limit) {
        return (Bytes){0};
    }
    const uint64_t end = extent_end(extent) < limit ? extent_end(extent) : limit;
    return (Bytes){extent->bytes.data, (size_t)(end - extent->address)};
}

static void filter_memory(const PassRun *run, Module *module, MemoryId id, const Image *image) {
    Arena *const arena = &run->worker->temporary;
    const Span scratch = find_scratch(image, &module->memories.items[id]);
    const uint32_t longest = min_u32((uint32_t)(scratch.end - scratch.start), LONGEST_STRETCH);
    if (longest < LEAST_REGION) {
        return;
    }
    const uint64_t limit = within_reach(find_scripts(module));
    Regions regions = regions_make(run, module);
    Extent *const extents = ARENA_ARRAY(arena, Extent, image->extents.count); // By region.
    for (uint32_t i = 0; i < image->extents.count; i++) {
        const Extent extent = image->extents.items[i];
        const Bytes part = filterable_part(module, &extent, limit);
        if (part.size != 0) {
            extents[regions.spans.count] = extent;
            regions_add(&regions, part, extent.address);
        }
    }
    const Selection selection = filters_select(&regions, longest);
    if (!filters_pay(selection.saving) || !pass_may_rewrite(run)) {
        return;
    }

    for (uint32_t i = 0; i < selection.stretches.count; i++) {
        Stretch *const stretch = &selection.stretches.items[i];
        const Extent *const extent = &extents[stretch->region];
        const Span span = regions.spans.items[stretch->region];
        stretch->start = (uint32_t)(stretch->start - span.start + extent->address);
        if (i == 0 || stretch[-1].region != stretch->region) {
            uint8_t *const bytes =
                arena_copy(module->arena, extent->bytes.data, extent->bytes.size);
            memcpy(bytes, selection.filtered.data + span.start, (size_t)(span.end - span.start));
            module->data.items[extent->source].bytes.data = bytes;
        }
    }
    CodeWriter body = body_start(module, NO_TYPES);
    emit_decoding(module, &body, (Medium){NO_INDEX, id, (uint32_t)scratch.end - longest},
                  selection.stretches);
    prepend_to_start(module, "unfilter_memory", &body);
}

static void filter_data(const PassRun *run, Module *module) {
    if (!segments_all_fit(module)) {
        return;
    }
    Arena *const arena = &run->worker->temporary;
    const Image *const images =
        images_make(module, run->options, arena, bit_set_make(arena, module->data.count));
    for (MemoryId id = 0; id < module->memories.count && room_for_functions(module) >= 2; id++) {
        // Another thread could look too early, and the decoder needs zeros to work in.
        const Memory *const memory = &module->memories.items[id];
        if (images[id].extents.count != 0 && !memory->is_shared &&
            (!memory->entity.imported || run->options->zero_filled_memory)) {
            filter_memory(run, module, id, &images[id]);
        }
    }
    if (module_uses(module, FEATURE_GC)) {
        filter_arrays(run, module);
    }
}

const Pass filter_data_pass = {
    .name = "filter-data",
    .summary = "Store tables of data so that they compress better, and restore them at start-up",
    .run_module = filter_data,
};
