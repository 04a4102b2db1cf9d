#include "wasm/compaction.h"

// Less is not worth a copy.
enum { LEAST_WASTE = 256 * 1024 };

static size_t live_size(const Module *module) {
    size_t size = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        const Code *const body = &function->body;
        if (function_has_body(function)) {
            size += body->bytes.size + body->reference_count * sizeof(Reference) +
                    (body->provenance != NULL ? body->provenance->landmark_count * sizeof(Landmark)
                                              : 0);
        }
    }
    return size;
}

static const Provenance *move_provenance(Provenance provenance, Arena *arena) {
    provenance.landmarks =
        ARENA_COPY(arena, Landmark, provenance.landmarks, provenance.landmark_count);
    provenance.watched =
        ARENA_COPY(arena, WatchedLocal, provenance.watched, provenance.watched_count);
    return ARENA_COPY(arena, Provenance, &provenance, 1);
}

// The input's own bytes stay, since being there tells the writer that they have not changed.
static void move_body(void *state, Worker *worker, FunctionId function) {
    const Module *const module = state;
    Code *const body = &module->functions.items[function].body;
    if ((uintptr_t)body->bytes.data - (uintptr_t)module->input.data >= module->input.size) {
        body->bytes.data = ARENA_COPY(&worker->bodies, uint8_t, body->bytes.data, body->bytes.size);
    }
    body->references =
        ARENA_COPY(&worker->bodies, Reference, body->references, body->reference_count);
    if (body->provenance != NULL) {
        body->provenance = move_provenance(*body->provenance, &worker->bodies);
    }
}

void module_compact_bodies(Module *module) {
    Context *const context = module->context;
    size_t used = 0;
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        used += arena_used(&context_worker(context, i)->bodies);
    }
    if (used <= module->bodies_kept + module->bodies_kept / 2 + LEAST_WASTE) {
        return;
    }
    module->bodies_kept = live_size(module);
    if (used <= module->bodies_kept + module->bodies_kept / 2 + LEAST_WASTE) {
        return;
    }
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        Worker *const worker = context_worker(context, i);
        const Arena empty = worker->old_bodies;
        worker->old_bodies = worker->bodies;
        worker->bodies = empty;
    }
    module_for_each_body(module, move_body, module);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (module->functions.items[id].entity.removed) {
            module->functions.items[id].body = (Code){0};
        }
    }
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        Arena *const old = &context_worker(context, i)->old_bodies;
        arena_release(old, (ArenaMark){0});
        arena_share_spares(old);
    }
}
