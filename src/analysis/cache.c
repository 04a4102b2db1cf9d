#include "analysis/cache.h"

_Static_assert(QUESTION_COUNT <= COUNT_OF(((AnalysisCache *)0)->answers), "room for each answer");

static uint64_t count_entities(const Module *module) {
    uint64_t count = (uint64_t)module->imports.count + module->exports.count;
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        count += module_entity_count(module, space);
    }
    return count;
}

// A hash of what the analyses read and a pass can edit directly, to catch a stale answer. It is
// zero unless assertions are on.
static uint64_t fingerprint(const Module *module) {
    uint64_t hash = 0;
#ifndef NDEBUG
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        hash = hash_mix(hash, function_has_body(function) ? function->body.bytes.size : 0);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        hash = hash_mix(hash, segment->entity.removed ? 0 : 1 + (uint64_t)segment->items.count);
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        hash = hash_mix(hash, module->exports.items[i].id);
    }
#else
    (void)module;
#endif
    return hash;
}

static bool is_stale(const Module *module) {
    return module->analyses->is_stale || module->analyses->entity_count != count_entities(module);
}

const void *analysis_answer(const Module *module, Question question, Analyzer *analyze) {
    AnalysisCache *const cache = module->analyses;
    if (is_stale(module)) {
        memset((void *)cache->answers, 0, sizeof cache->answers);
        cache->is_stale = false;
        cache->entity_count = count_entities(module);
        cache->fingerprint = fingerprint(module);
    }
    assert(cache->fingerprint == fingerprint(module));
    if (cache->answers[question] == NULL) {
        Worker *const worker = context_main_worker(module->context);
        const ArenaMark mark = arena_mark(&worker->temporary);
        cache->answers[question] = analyze(module, question, &worker->answers, &worker->temporary);
        arena_release(&worker->temporary, mark);
    }
    return cache->answers[question];
}

void analyses_collect(const Module *module) {
    if (is_stale(module)) {
        module_invalidate_analyses(module);
        Arena *const arena = &context_main_worker(module->context)->answers;
        arena_release(arena, (ArenaMark){0});
        arena_share_spares(arena);
    }
}
