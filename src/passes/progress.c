#include "passes/progress.h"

// A round that gains less than one part in this many is the last.
enum { LEAST_GAIN = 200 };

static uint64_t weigh(const Module *module) {
    uint64_t weight = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        weight += function_has_body(function) ? function->body.bytes.size : 0;
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        weight += global->entity.removed ? 0 : global->initializer.bytes.size;
    }
    return weight;
}

bool progress_starts_round(Progress *progress, const Module *module, const PassOptions *options) {
    const uint64_t weight = weigh(module);
    const uint32_t levels = (uint32_t)options->optimize_level << 8 | options->shrink_level;
    const uint64_t change =
        weight > progress->weight ? weight - progress->weight : progress->weight - weight;
    if (levels == progress->levels && change * LEAST_GAIN <= weight) {
        return false;
    }
    progress->weight = weight;
    progress->levels = levels;
    return true;
}

static uint64_t digest_list(uint64_t seed, TypeList list) {
    for (uint32_t i = 0; i < list.count; i++) {
        seed = hash_mix(seed, list.items[i]);
    }
    return hash_mix(seed, list.count);
}

static uint64_t digest_type(const DefinedType *type) {
    uint64_t digest = hash_mix(type->supertype, type->canonical);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        digest = hash_mix(digest, (uint64_t)type->fields.items[i] << 1 | type->is_mutable[i]);
    }
    return digest_list(digest_list(digest, type->parameters), type->results);
}

static uint64_t *make_digests(Progress *progress, const Module *module, Space space, Arena *arena) {
    const uint32_t count = module_entity_count(module, space);
    uint64_t *const digests = ARENA_ARRAY(arena, uint64_t, count);
    progress->digests[space] = digests;
    progress->digest_counts[space] = count;
    return digests;
}

void progress_survey(Progress *progress, const Module *module, const Traits *callee_effects,
                     Arena *scratch) {
    uint64_t *const types = make_digests(progress, module, SPACE_TYPE, scratch);
    for (TypeId id = 0; id < module->types.count; id++) {
        types[id] = digest_type(&module->types.items[id]);
    }
    uint64_t *const functions = make_digests(progress, module, SPACE_FUNCTION, scratch);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        functions[id] = hash_mix(types[module->functions.items[id].type],
                                 callee_effects != NULL ? callee_effects[id] & EFFECTS : 0);
    }
    uint64_t *const globals = make_digests(progress, module, SPACE_GLOBAL, scratch);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        globals[id] =
            hash_bytes((uint64_t)global->type << 1 | global->is_mutable, global->initializer.bytes);
    }
    while (progress->settled.count < module->functions.count) {
        VECTOR_PUSH(module->arena, progress->settled, 0);
    }
}

static uint64_t fingerprint(const Progress *progress, const Module *module, FunctionId id) {
    const Function *const function = &module->functions.items[id];
    const Code *const code = &function->body;
    uint64_t hash =
        hash_bytes(progress->digests[SPACE_TYPE][function->type] + progress->levels, code->bytes);
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        if (reference.id < progress->digest_counts[reference.space]) {
            hash = hash_mix(hash, progress->digests[reference.space][reference.id]);
        }
    }
    return hash;
}

void progress_settle(const Progress *progress, const Module *module, FunctionId function) {
    progress->settled.items[function] = fingerprint(progress, module, function);
}

bool progress_is_settled(const Progress *progress, const Module *module, FunctionId function) {
    return progress->settled.items[function] != 0 &&
           progress->settled.items[function] == fingerprint(progress, module, function);
}
