#include "debuginfo/origins.h"

#include "binary/decode.h"
#include "debuginfo/source_map.h"
#include "support/bits.h"
#include "support/sort.h"

typedef struct Tracking {
    Module *module;
    bool tells_all_apart;
} Tracking;

// The first offset after `origin` of which something else is said.
static Origin next_boundary(const Module *module, Origin origin, uint32_t *mapping,
                            uint32_t *hint) {
    *hint = SORTED_COUNT_NEAR(module->hints.items, module->hints.count, origin - 1, *hint);
    Origin boundary = *hint < module->hints.count ? module->hints.items[*hint].origin : UINT32_MAX;
    if (module->source_map != NULL) {
        const Mappings mappings = module->source_map->mappings;
        *mapping = SORTED_COUNT_NEAR(mappings.items, mappings.count, origin, *mapping);
        boundary = *mapping < mappings.count ? min_u32(boundary, mappings.items[*mapping].offset)
                                             : boundary;
    }
    return boundary;
}

static void track_body(void *state, Worker *worker, FunctionId id) {
    const Tracking *const tracking = state;
    Function *const function = &tracking->module->functions.items[id];
    Reader reader = reader_make(function->body.bytes, &worker->failure);
    decode_local_count(&reader);
    Landmark *const landmarks = ARENA_ARRAY(&worker->scratch, Landmark, reader_remaining(&reader));
    uint32_t count = 0;
    uint32_t mapping = 0;
    uint32_t hint = 0;
    for (Origin boundary = 0; !reader_at_end(&reader);) {
        const uint32_t offset = (uint32_t)reader_offset(&reader);
        const Origin origin = function->origin + offset;
        if (origin >= boundary) {
            landmarks[count++] = (Landmark){offset, origin};
            boundary = tracking->tells_all_apart
                           ? origin
                           : next_boundary(tracking->module, origin, &mapping, &hint);
        }
        Instruction instruction;
        decode_instruction(&reader, &instruction);
    }
    const Provenance provenance = {.landmarks =
                                       ARENA_COPY(&worker->lasting, Landmark, landmarks, count),
                                   .landmark_count = count};
    function->body.provenance = ARENA_COPY(&worker->lasting, Provenance, &provenance, 1);
}

void origins_track(Module *module, bool tells_all_apart) {
    if (tells_all_apart || module->source_map != NULL || module->hints.count != 0) {
        module->tracks_origins = true;
        module_for_each_body(module, track_body, &(Tracking){module, tells_all_apart});
    }
}
