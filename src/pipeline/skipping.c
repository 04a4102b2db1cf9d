#include "pipeline/skipping.h"

#include "wasm/leb128.h"

// A round that gains less than one part in this many is the last.
enum { LEAST_GAIN = 100 };

// A study finds about a tenth as much as has changed since the last, and costs as much every time.
enum { LEAST_CHANGE_TO_STUDY = 48, SMALL_MODULE = 32768 };

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static uint64_t weigh(const Module *module) {
    uint64_t weight = module_code_size(module);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        weight += global->entity.removed ? 0 : global->initializer.bytes.size;
    }
    return weight;
}

bool progress_starts_round(Progress *progress, const Module *module, const PassOptions *options) {
    const uint64_t weight = weigh(module);
    const uint32_t levels = (uint32_t)options->optimize_level << 8 | options->shrink_level;
    if (levels == progress->levels && distance(weight, progress->weight) * LEAST_GAIN <= weight) {
        return false;
    }
    progress->weight = weight;
    progress->levels = levels;
    return true;
}

bool progress_starts_study(Progress *progress, const Module *module, const Pass *pass) {
    uint32_t i = 0;
    while (i < progress->studies.count && progress->studies.items[i].pass != pass) {
        i++;
    }
    if (i == progress->studies.count) {
        VECTOR_PUSH(module->arena, progress->studies, (Study){pass, 0});
    }
    const uint64_t weight = weigh(module);
    if (weight > SMALL_MODULE &&
        distance(weight, progress->studies.items[i].weight) * LEAST_CHANGE_TO_STUDY <= weight) {
        return false;
    }
    progress->studies.items[i].weight = weight;
    return true;
}

// Passes renumber entities, so no digest holds an id. A type that got sharper has more supertypes.
static uint64_t digest_value_type(const Module *module, ValueType type) {
    return type_names_id(type) ? type - type_heap(type) + module->types.items[type_heap(type)].depth
                               : type;
}

static uint64_t digest_list(const Module *module, uint64_t seed, TypeList list) {
    for (uint32_t i = 0; i < list.count; i++) {
        seed = hash_mix(seed, digest_value_type(module, list.items[i]));
    }
    return hash_mix(seed, list.count);
}

static uint64_t digest_type(const Module *module, const DefinedType *type) {
    const Bytes mutability = {(const uint8_t *)type->is_mutable, type->fields.count};
    const uint64_t fields = digest_list(module, hash_bytes(type->depth, mutability), type->fields);
    return digest_list(module, digest_list(module, fields, type->parameters), type->results);
}

// Each id counts as the digest of its entity, if that has been made.
static uint64_t digest_code(const Progress *progress, uint64_t hash, const Code *code) {
    size_t done = 0;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        hash = hash_bytes(hash, (Bytes){code->bytes.data + done, reference.offset - done});
        if (reference.id < progress->digest_counts[reference_space(reference)]) {
            hash = hash_mix(hash, progress->digests[reference_space(reference)][reference.id]);
        }
        done = (size_t)(skip_leb128(code->bytes.data + reference.offset) - code->bytes.data);
    }
    return hash_bytes(hash, (Bytes){code->bytes.data + done, code->bytes.size - done});
}

static uint64_t digest_global(const Progress *progress, const Module *module,
                              const Global *global) {
    const uint64_t kind = digest_value_type(module, global->type) << 1 | global->is_mutable;
    return global->entity.imported ? kind : digest_code(progress, kind, &global->initializer);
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
        const DefinedType *const type = &module->types.items[id];
        types[id] = type->entity.removed ? 0 : digest_type(module, type);
    }
    uint64_t *const functions = make_digests(progress, module, SPACE_FUNCTION, scratch);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        functions[id] = hash_mix(function->entity.removed ? 0 : types[function->type],
                                 callee_effects != NULL ? callee_effects[id] : 0);
    }
    uint64_t *const globals = make_digests(progress, module, SPACE_GLOBAL, scratch);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        progress->digest_counts[SPACE_GLOBAL] = id;
        globals[id] = global->entity.removed ? 0 : digest_global(progress, module, global);
    }
    progress->digest_counts[SPACE_GLOBAL] = module->globals.count;
    while (progress->settled.count < module->functions.count) {
        VECTOR_PUSH(module->arena, progress->settled, 0);
    }
}

static uint64_t fingerprint(const Progress *progress, const Module *module, FunctionId id) {
    const Function *const function = &module->functions.items[id];
    return digest_code(progress, progress->digests[SPACE_TYPE][function->type] + progress->levels,
                       &function->body);
}

void progress_settle(const Progress *progress, const Module *module, FunctionId function) {
    progress->settled.items[function] = fingerprint(progress, module, function);
}

bool progress_is_settled(const Progress *progress, const Module *module, FunctionId function) {
    return progress->settled.items[function] != 0 &&
           progress->settled.items[function] == fingerprint(progress, module, function);
}
