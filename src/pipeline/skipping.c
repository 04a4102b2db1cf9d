#include "pipeline/skipping.h"

#include "wasm/leb128.h"

// A round that gains less than one part in this many is the last.
enum { LEAST_GAIN = 100 };

// An analysis of the whole module costs the same each time, but finds little where little has
// changed. So it runs again only once the size has moved by one part in this many, unless the
// module is too small for the time to matter.
enum { LEAST_CHANGE_TO_ANALYZE = 48, SMALL_MODULE = 32768 };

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

static bool round_is_worthwhile(Skipping *skipping, const PassOptions *options) {
    const uint64_t weight = weigh(skipping->module);
    const uint32_t levels = (uint32_t)options->optimize_level << 8 | options->shrink_level;
    if (levels == skipping->levels && distance(weight, skipping->weight) * LEAST_GAIN <= weight) {
        return false;
    }
    skipping->weight = weight;
    skipping->levels = levels;
    return true;
}

static bool analysis_is_worthwhile(Skipping *skipping, const Pass *pass) {
    uint32_t i = 0;
    while (i < skipping->analyses.count && skipping->analyses.items[i].pass != pass) {
        i++;
    }
    if (i == skipping->analyses.count) {
        VECTOR_PUSH(skipping->module->arena, skipping->analyses, (LastAnalysis){pass, 0});
    }
    const uint64_t weight = weigh(skipping->module);
    if (weight > SMALL_MODULE &&
        distance(weight, skipping->analyses.items[i].weight) * LEAST_CHANGE_TO_ANALYZE <= weight) {
        return false;
    }
    skipping->analyses.items[i].weight = weight;
    return true;
}

static bool are_of_one_round(const PlannedPass *a, const PlannedPass *b) {
    return a->phase == PHASE_ROUND && b->phase == PHASE_ROUND && a->part == b->part;
}

static bool is_foreign_to_levels(const Plan *plan, const PlannedPass *planned) {
    for (uint32_t i = 0; planned->phase == PHASE_NAMED && i < plan->count; i++) {
        if (plan->items[i].phase != PHASE_NAMED &&
            passes_are_variants(plan->items[i].pass, planned->pass)) {
            return false;
        }
    }
    return planned->phase == PHASE_NAMED;
}

uint32_t skipping_stages(Skipping *skipping, uint32_t stage) {
    const Plan *const plan = skipping->plan;
    const PlannedPass *const next = &plan->items[stage];
    skipping->skips_unchanged = false;
    if (is_foreign_to_levels(plan, next)) {
        skipping->levels = 0; // It may make work without changing the size.
    }
    if (next->phase != PHASE_ROUND) {
        return 0;
    }
    if ((stage != 0 && are_of_one_round(next - 1, next)) ||
        round_is_worthwhile(skipping, &next->options)) {
        return next->pass->analyzes_module && !analysis_is_worthwhile(skipping, next->pass);
    }
    uint32_t count = 1;
    while (stage + count < plan->count && are_of_one_round(next + count, next)) {
        count++;
    }
    return count;
}

// Passes renumber entities, so a digest holds no id. A type's depth stands for it, since refining a
// type makes that grow.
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
static uint64_t digest_code(const Skipping *skipping, uint64_t hash, const Code *code) {
    size_t done = 0;
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference reference = code->references[i];
        hash = hash_bytes(hash, (Bytes){code->bytes.data + done, reference.offset - done});
        if (reference.id < skipping->digest_counts[reference_space(reference)]) {
            hash = hash_mix(hash, skipping->digests[reference_space(reference)][reference.id]);
        }
        done = (size_t)(skip_leb128(code->bytes.data + reference.offset) - code->bytes.data);
    }
    return hash_bytes(hash, (Bytes){code->bytes.data + done, code->bytes.size - done});
}

static uint64_t digest_global(const Skipping *skipping, const Module *module,
                              const Global *global) {
    const uint64_t kind = digest_value_type(module, global->type) << 1 | global->is_mutable;
    return global->entity.imported ? kind : digest_code(skipping, kind, &global->initializer);
}

static uint64_t *make_digests(Skipping *skipping, const Module *module, Space space, Arena *arena) {
    const uint32_t count = module_entity_count(module, space);
    uint64_t *const digests = ARENA_ARRAY(arena, uint64_t, count);
    skipping->digests[space] = digests;
    skipping->digest_counts[space] = count;
    return digests;
}

// Fingerprints are worth taking only if there is another round.
static bool has_use_for_fingerprints(const Plan *plan, Stages group) {
    const PlannedPass *const leader = &plan->items[group.first];
    const PlannedPass *const last = &plan->items[group.end - 1];
    bool has_other_round = false;
    for (uint32_t i = 0; i < plan->count; i++) {
        has_other_round |=
            plan->items[i].phase == PHASE_ROUND && plan->items[i].part != leader->part;
    }
    return leader->audience == FOR_CHANGED && last != leader && are_of_one_round(leader, last) &&
           has_other_round;
}

void skipping_start_group(Skipping *skipping, Stages group, const Traits *callee_effects,
                          Arena *scratch) {
    const Module *const module = skipping->module;
    skipping->skips_unchanged = has_use_for_fingerprints(skipping->plan, group);
    if (!skipping->skips_unchanged) {
        return;
    }
    uint64_t *const types = make_digests(skipping, module, SPACE_TYPE, scratch);
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        types[id] = type->entity.removed ? 0 : digest_type(module, type);
    }
    uint64_t *const functions = make_digests(skipping, module, SPACE_FUNCTION, scratch);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        functions[id] = hash_mix(function->entity.removed ? 0 : types[function->type],
                                 callee_effects != NULL ? callee_effects[id] : 0);
    }
    uint64_t *const globals = make_digests(skipping, module, SPACE_GLOBAL, scratch);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        skipping->digest_counts[SPACE_GLOBAL] = id;
        globals[id] = global->entity.removed ? 0 : digest_global(skipping, module, global);
    }
    skipping->digest_counts[SPACE_GLOBAL] = module->globals.count;
    while (skipping->fingerprints.count < module->functions.count) {
        VECTOR_PUSH(module->arena, skipping->fingerprints, 0);
    }
}

static uint64_t fingerprint(const Skipping *skipping, const Module *module, FunctionId id) {
    const Function *const function = &module->functions.items[id];
    return digest_code(skipping, skipping->digests[SPACE_TYPE][function->type] + skipping->levels,
                       &function->body);
}

void skipping_finish_function(const Skipping *skipping, FunctionId function) {
    if (skipping->skips_unchanged) {
        skipping->fingerprints.items[function] = fingerprint(skipping, skipping->module, function);
    }
}

static bool is_unchanged(const Skipping *skipping, FunctionId function) {
    return skipping->skips_unchanged && skipping->fingerprints.items[function] != 0 &&
           skipping->fingerprints.items[function] ==
               fingerprint(skipping, skipping->module, function);
}

Stages skipping_for_function(const Skipping *skipping, Stages group, FunctionId function, Need need,
                             bool is_singled_out) {
    if (need == NEED_SKIP || (need == NEED_NOTHING && is_unchanged(skipping, function))) {
        return (Stages){group.first, group.first};
    }
    group.first += need == NEED_NOTHING;
    while (group.end > group.first && !is_singled_out &&
           skipping->plan->items[group.end - 1].audience == FOR_LEADER) {
        group.end--;
    }
    return group;
}

bool skipping_repeats(const Skipping *skipping, uint32_t stage, uint32_t settled) {
    const PlannedPass *const passes = skipping->plan->items;
    for (uint32_t earlier = settled; passes[stage].phase != PHASE_NAMED && earlier < stage;
         earlier++) {
        if (passes[earlier].pass == passes[stage].pass) {
            return true;
        }
    }
    return false;
}
