// Data segment removal and separation, for a host that fills the memory itself.
//
//     (data (i32.const 1026) "ab")  =>  nothing; and from the base 1024, a file of "\0\0ab"
#include <inttypes.h>

#include "analysis/census.h"
#include "code/entities.h"
#include "code/expression.h"
#include "passes/registry.h"
#include "support/number.h"

#define SEPARATE "separate-data-segments"
#define BASE SEPARATE "-global-base"

// One that code names stays, as if it had been dropped. Without bulk memory it cannot be passive.
static void remove_segments(Module *module) {
    const Mentions *const mentions = census_of(module, SPACE_DATA);
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        segment->entity.removed |= mentions[id].count == 0;
        if (segment->entity.removed || module_allows(module, FEATURE_BULK_MEMORY)) {
            *segment = (DataSegment){segment->entity, .mode = SEGMENT_PASSIVE};
        } else {
            const ValueType address = module->memories.items[segment->memory].limits.address_type;
            segment->offset = constant_expression(module, INTEGER(address, 0));
            segment->bytes.size = 0;
        }
    }
}

// With threads, it is the start function that copies the segments.
static void remove_memory_init(const PassRun *run, Module *module) {
    const FunctionId start = module->start;
    module->start = NO_INDEX;
    if (start != NO_INDEX &&
        !bit_set_has(census_functions_in_use(module, &run->worker->temporary), start)) {
        module->functions.items[start].entity.removed = true;
        module_invalidate_analyses(module);
    }
    remove_segments(module);
}

// Where the segment lies in the file.
static uint64_t place_segment(const Module *module, DataId id, uint64_t base) {
    Failure *const failure = module->arena->failure;
    const DataSegment *const segment = &module->data.items[id];
    if (segment->mode != SEGMENT_ACTIVE || segment->memory != 0) {
        fail(failure, SEPARATE ": data segment %" PRIu32 " is passive, or not of the first memory",
             id);
    }
    uint64_t start = 0;
    if (!expression_places_within(module, &segment->offset, segment->bytes.size,
                                  memory_least_size(&module->memories.items[0]), &start)) {
        fail(failure, SEPARATE ": data segment %" PRIu32 " has no constant place in the memory",
             id);
    }
    if (start < base || start - base + segment->bytes.size > UINT32_MAX) {
        fail(failure, SEPARATE ": data segment %" PRIu32 " is not within 4 GiB above the base", id);
    }
    return start - base;
}

static void separate_data_segments(const PassRun *run, Module *module) {
    const char *const given = pass_shared_argument(run->options, BASE);
    if (run->argument == NULL || given == NULL) {
        fail(&run->worker->failure, SEPARATE " needs a file and an address, as in --" SEPARATE
                                             "=app.mem --pass-arg=" BASE "@1024");
    }
    const uint64_t base = number_parse(&run->worker->failure, BASE, given, 0, UINT64_MAX);
    size_t size = 0;
    for (DataId id = 0; id < module->data.count; id++) {
        if (!module->data.items[id].entity.removed) {
            const size_t end =
                (size_t)place_segment(module, id, base) + module->data.items[id].bytes.size;
            size = end > size ? end : size;
        }
    }
    uint8_t *const image = ARENA_ZEROS(module->arena, uint8_t, size);
    for (DataId id = 0; id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        if (!segment->entity.removed && segment->bytes.size != 0) {
            memcpy(image + place_segment(module, id, base), segment->bytes.data,
                   segment->bytes.size);
        }
    }
    side_files_write(run->options->files, run->argument, (Bytes){image, size});
    remove_segments(module);
}

const Pass remove_memory_init_pass = {
    .name = "remove-memory-init",
    .summary = "Remove the data segments and the start function",
    .run_module = remove_memory_init,
    .changes_behaviour = true,
};

const Pass separate_data_segments_pass = {
    .name = SEPARATE,
    .summary = "Move the data segments to this file, as an image of the memory",
    .run_module = separate_data_segments,
    .changes_behaviour = true,
    .takes_argument = true,
};
