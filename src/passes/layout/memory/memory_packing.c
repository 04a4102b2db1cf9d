// Memory packing: leaves zeros out of the data segments. See docs/reference/passes/layout.md.
//
//     (data 16 "ab", 100 zeros, "cd")  =>  (data 16 "ab") (data 118 "cd")
#include <inttypes.h>

#include "passes/layout/memory/packing.h"
#include "support/number.h"
#include "wasm/limits.h"

// Passive segments come first, where the instructions that name them get short indices.
static void order_segments(Module *module, Arena *temporary, IndexVector packed) {
    const uint32_t count = module->data.count;
    const BitSet placed = bit_set_make(temporary, count);
    IndexVector order = {0};
    VECTOR_RESERVE(module->arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        const DataId id = module_id_at(module, SPACE_DATA, i);
        if (module->data.items[id].mode == SEGMENT_PASSIVE && bit_set_add(placed, id)) {
            order.items[order.count++] = id;
        }
    }
    for (uint32_t i = 0; i < packed.count + count; i++) {
        const DataId id =
            i < packed.count ? packed.items[i] : module_id_at(module, SPACE_DATA, i - packed.count);
        if (bit_set_add(placed, id)) {
            order.items[order.count++] = id;
        }
    }
    module->order[SPACE_DATA] = order;
}

// How many segments may be added.
static uint32_t room_below(const Module *module, uint32_t most_segments) {
    const uint32_t most = min_u32(most_segments, ENGINE_MAX_DATA_SEGMENTS);
    return most - min_u32(data_segment_count(module), most);
}

static void pack(const PassRun *run, Module *module, uint32_t most_segments) {
    const BitSet named = pack_passive_segments(run, module, room_below(module, most_segments));
    const uint32_t count = data_segment_count(module);
    const uint32_t surplus = count - min_u32(count, most_segments);
    order_segments(
        module, &run->worker->temporary,
        pack_active_segments(run, module, named, room_below(module, most_segments), surplus));
}

static void pack_memory(const PassRun *run, Module *module) {
    if (module->data.count != 0) {
        pack(run, module, UINT32_MAX);
    }
}

#define CANNOT_LIMIT                                                                               \
    "limit-segments cannot get down to %" PRIu32 " data segments: only active ones at constant "   \
    "offsets can join, and in an imported memory only with --zero-filled-memory"

// To miss the limit is an error only if engines would refuse the result.
static void limit_segments(const PassRun *run, Module *module) {
    Failure *const failure = &run->worker->failure;
    const uint32_t limit = run->argument != NULL
                               ? number_parse_limit(failure, "limit-segments", run->argument)
                               : ENGINE_MAX_DATA_SEGMENTS;
    if (data_segment_count(module) > limit) {
        pack(run, module, limit);
    }
    const uint32_t count = data_segment_count(module);
    if (count > limit && count > ENGINE_MAX_DATA_SEGMENTS) {
        fail(failure, CANNOT_LIMIT, limit);
    }
    if (count > limit && !run->options->quiet) {
        buffer_printf(run->log, "warning: " CANNOT_LIMIT "\n", limit);
    }
}

const Pass memory_packing_pass = {
    .name = "memory-packing",
    .summary = "Split data segments around their zeros, and drop data that nothing reads",
    .run_module = pack_memory,
};

const Pass limit_segments_pass = {
    .name = "limit-segments",
    .summary = "Join the closest data segments until there are N, or as few as engines accept",
    .run_module = limit_segments,
    .takes_argument = true,
};
